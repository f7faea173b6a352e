// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "runtime-stubs/device/files/HostStore.h"

#include "runtime-stubs/device/files/Bytes.h"
#include "runtime-stubs/device/files/Port.h"

namespace warpstack::device::host {
namespace {

using abi::FileOperation;

uint32_t addPath(char *to, const char *path) {
  if (!path)
    return 0;
  auto length = static_cast<uint32_t>(textLength(path, abi::MaxPathBytes));
  copyBytes(to, path, length);
  to[length] = 0;
  return length + 1;
}

} // namespace

[[gnu::noinline]] int64_t ask(const abi::FileRequest &request, const void *send,
                              void *receive, const char *path,
                              const char *secondPath) {
  Port port;
  char *data = port.data();
  abi::FileRequest whole = request;
  copyBytes(data, send, request.sendBytes);
  whole.sendBytes += addPath(data + whole.sendBytes, path);
  whole.sendBytes += addPath(data + whole.sendBytes, secondPath);
  int64_t result = port.ask(whole);
  copyBytes(receive, data, abi::receivedBytes(request, result));
  return result;
}

[[gnu::noinline]] int64_t ask(FileOperation operation, int32_t handle,
                              uint32_t flags, int64_t offset) {
  return ask({operation, handle, flags, 0, offset}, nullptr, nullptr);
}

// With a second port, the host reads each part while the one before is copied.
// It is still asked for a part only once that one has come whole.
[[gnu::noinline]] int64_t read(int32_t handle, int64_t offset, void *to,
                               uint64_t count) {
  uint32_t most = fileService().portBytes;
  Port port;
  Port next(port, /*isWanted=*/count > most);
  uint64_t done = 0;
  auto askFor = [&](Port &part) {
    part.send({FileOperation::Read, handle, 0, 0,
               offset == abi::AtPosition ? offset
                                         : offset + static_cast<int64_t>(done),
               0, static_cast<uint32_t>(lesser<uint64_t>(count - done, most))});
  };
  for (askFor(port);; port.swap(next)) {
    int64_t got = port.awaitAnswer();
    if (got < 0)
      return done ? static_cast<int64_t>(done) : got;
    char *target = static_cast<char *>(to) + done;
    done += got;
    bool goesOn = got == most && done < count;
    if (goesOn && next.isOwn())
      askFor(next);
    copyBytes(target, port.data(), got);
    if (!goesOn)
      return static_cast<int64_t>(done);
    if (!next.isOwn())
      askFor(next);
  }
}

[[gnu::noinline]] int64_t write(int32_t handle, int64_t offset,
                                const void *from, uint64_t count) {
  abi::FileRequest request = {FileOperation::Write, handle, 0, 0, offset};
  int64_t done = 0;
  int64_t moved = 0;
  do {
    request.sendBytes = lesser<uint64_t>(count - done, fileService().portBytes);
    moved = ask(request, static_cast<const char *>(from) + done, nullptr);
    if (moved < 0)
      return done ? done : moved;
    done += moved;
    if (offset != abi::AtPosition)
      request.offset += moved;
  } while (moved == request.sendBytes && static_cast<uint64_t>(done) < count);
  return done;
}

[[gnu::noinline]] int64_t readWhatIsReady(int32_t handle, void *to,
                                          uint32_t count) {
  return ask({FileOperation::Read, handle, abi::ReadWhatIsReady, 0,
              abi::AtPosition, 0, count},
             nullptr, to);
}

int64_t appendToLog(int32_t handle, const void *bytes, uint32_t count) {
  abi::FileServiceBlock &service = fileService();
  LockGuard guard(service.logLock);
  abi::LogExtent extent = service.logExtent;
  if (count > service.logBytes - extent.bytes ||
      extent.runs == service.logRunCount) {
    int64_t result = ask(FileOperation::RewindLog, handle);
    extent = {0, 0, static_cast<uint16_t>(extent.epoch + 1)};
    service.logExtent = extent;
    if (result < 0)
      return result;
  }

  if (extent.runs == 0 || service.logHandle != handle) {
    at<abi::LogRun>(service.logRuns)[extent.runs++] = {handle, extent.bytes};
    service.logHandle = handle;
  }
  copyBytes(at<char>(service.logData) + extent.bytes, bytes, count);
  extent.bytes += count;
  service.logExtent = extent;
  fenceSystem();
  shared(at<abi::FileMailbox>(service.mailbox)->logExtent) = extent.pack();
  // A trap may come next.
  fenceSystem();
  return count;
}

} // namespace warpstack::device::host
