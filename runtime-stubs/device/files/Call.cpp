// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "runtime-stubs/device/files/Call.h"

#include "runtime-stubs/device/files/Bytes.h"
#include "runtime-stubs/device/files/HostStore.h"

namespace warpstack::device {
namespace {

[[gnu::noinline, gnu::cold]] void trace(const char *function, const char *path,
                                        const Descriptor *file,
                                        int64_t result) {
  Index block = blockIndex();
  Index thread = threadIndex();
  abi::TraceRecord record = {{},
                             {block.x, block.y, block.z},
                             {thread.x, thread.y, thread.z},
                             file ? numberOf(*file) : -1,
                             *errnoLocation(),
                             result};
  copyBytes(record.function, function,
            textLength(function, sizeof record.function - 1));
  host::ask({abi::FileOperation::Trace, 0, 0, 0, 0, sizeof record}, &record,
            nullptr, path);
}

Descriptor *refuse(Descriptor *locked) {
  if (locked)
    unlock(locked->lock);
  failWith(abi::BadDescriptor);
  return nullptr;
}

const abi::FileServiceBlock *usableService() {
  const abi::FileServiceBlock *service = findFileService();
  return service && service->size >= sizeof *service &&
                 service->version == abi::FileProtocolVersion
             ? service
             : nullptr;
}

} // namespace

[[gnu::noinline]] Descriptor *lockDescriptor(int number) {
  if (static_cast<uint32_t>(number) >= fileService().descriptorCount)
    return refuse(nullptr);
  Descriptor &file = descriptorAt(number);
  lock(file.lock);
  return file.store == abi::FileStore::None ? refuse(&file) : &file;
}

[[gnu::noinline]] Descriptor *lockStream(Stream *stream) {
  auto value = reinterpret_cast<uint64_t>(stream);
  if (!abi::hasStreamMark(value))
    for (uint32_t i = 0; i < abi::FirstFileHandle; ++i)
      if (value == fileService().hostStreams[i])
        value = abi::streamValue(i, 0);
  uint32_t number = (value >> 4) % abi::MaxDescriptors;
  Descriptor *file = lockDescriptor(static_cast<int>(number));
  if (file && (!file->streamFlags ||
               value != abi::streamValue(number, file->generation)))
    return refuse(file);
  return file;
}

[[gnu::noinline]] int beginCall() {
  int *location = errnoLocation();
  int earlier = *location;
  *location = 0;
  return earlier;
}

[[gnu::noinline]] bool hasFileService() {
  if (usableService())
    return true;
  failWith(abi::NotImplemented);
  return false;
}

[[gnu::noinline]] void endCall(const char *function, const char *path,
                               Descriptor *file, int64_t result,
                               int earlierErrno) {
  if (const auto *service = usableService();
      service && service->options & abi::TraceCalls)
    trace(function, path, file, result);
  if (file)
    unlock(file->lock);
  if (int *location = errnoLocation(); *location == 0)
    *location = earlierErrno;
}

} // namespace warpstack::device
