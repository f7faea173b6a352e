// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "runtime-stubs/device/files/Call.h"

#include "runtime-stubs/device/files/Bytes.h"
#include "runtime-stubs/device/files/HostStore.h"
#include "runtime-stubs/device/files/Loans.h"

namespace warpstack::device {
namespace {

[[gnu::noinline, gnu::cold]] void
describeCall(abi::FileOperation purpose, const char *function, const char *path,
             const Descriptor *file, int64_t result) {
  Index block = blockIndex();
  Index thread = threadIndex();
  abi::TraceRecord record = {{},
                             {block.x, block.y, block.z},
                             {thread.x, thread.y, thread.z},
                             file ? fileNumberOf(*file) : -1,
                             *errnoLocation(),
                             result};
  copyBytes(record.function, function,
            textLength(function, sizeof record.function - 1));
  host::ask({purpose, 0, 0, 0, 0, sizeof record}, &record, nullptr, path);
}

Descriptor *refuse(Descriptor *locked) {
  if (locked)
    unlock(lockOf(*locked));
  failWith(abi::BadDescriptor);
  return nullptr;
}

const abi::FileServiceBlock *usableService() {
  const abi::FileServiceBlock *service = findFileService();
  return service && service->size >= abi::ShortestServiceBlockBytes &&
                 service->version == abi::FileProtocolVersion
             ? service
             : nullptr;
}

Descriptor *lockBorrower(uint64_t stream, int32_t handle) {
  Descriptor *file = borrow(stream, handle);
  return file ? file : refuse(nullptr);
}

} // namespace

[[gnu::noinline]] Descriptor *lockDescriptor(int number, bool isForStream) {
  if (number > abi::LentHandles)
    return lockBorrower(0, number);
  if (auto place = static_cast<uint32_t>(number);
      place >= fileService().descriptorCount &&
      (place < firstSpare() || place >= endOfDescriptors()))
    return refuse(nullptr);
  Descriptor &file = descriptorAt(number);
  lock(lockOf(file));
  return file.store == abi::FileStore::None ||
                 (file.store == abi::FileStore::Buffer && !isForStream)
             ? refuse(&file)
             : &file;
}

[[gnu::noinline]] Descriptor *lockStream(Stream *stream) {
  auto value = reinterpret_cast<uint64_t>(stream);
  if (!abi::hasStreamMark(value))
    for (uint32_t i = 0; i < abi::FirstFileHandle; ++i)
      if (value == fileService().hostStreams[i])
        value = abi::streamValue(i, 0);
  if (!abi::hasStreamMark(value))
    return lockBorrower(value, 0);
  uint32_t number = (value >> 4) % abi::MaxDescriptors;
  Descriptor *file =
      lockDescriptor(static_cast<int>(number), /*isForStream=*/true);
  if (file && (!file->streamFlags ||
               value != abi::streamValue(number, file->generation)))
    return refuse(file);
  return file;
}

[[gnu::noinline, gnu::cold]] void stopAtNullStream(const char *function) {
  if (!usableService())
    failWithoutService("the stream is null", function);
  takeTurns([&] {
    describeCall(abi::FileOperation::NullStream, function, nullptr, nullptr, 0);
  });
  trap();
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
    describeCall(abi::FileOperation::Trace, function, path, file, result);
  if (file && isBorrower(*file))
    giveBack(*file);
  if (file)
    unlock(lockOf(*file));
  if (int *location = errnoLocation(); *location == 0)
    *location = earlierErrno;
}

} // namespace warpstack::device
