// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "runtime-stubs/host/files/StandardStreams.h"

#include "runtime-stubs/host/files/Connection.h"
#include "runtime-stubs/host/files/LocalFiles.h"

#include <atomic>
#include <cstdio>
#include <stdio_ext.h>

namespace warpstack::files {
namespace {

/// Whatever the device reads ahead is lost to the host, so only a bulk read
/// gets more than a line.
int64_t readInput(FILE *stream, std::span<char> data) {
  clearerr(stream);
  size_t count = 0;
  if (data.size() >= TransferBytes / 2)
    count = std::fread(data.data(), 1, data.size(), stream);
  else
    for (int c = 0;
         c != '\n' && count < data.size() && (c = std::getc(stream)) != EOF;)
      data[count++] = static_cast<char>(c);
  return count == 0 && std::ferror(stream) ? -errno
                                           : static_cast<int64_t>(count);
}

std::atomic<bool> isExiting = false;

/// Before 2.38, glibc's exit ends by writing each stream's buffer without its
/// lock, which repeats what another thread is writing. A kernel may still be
/// running then, so its output keeps out of the buffers from here on.
[[gnu::destructor]] void leaveBuffersToExit() {
  isExiting = true;
  std::fflush(stdout);
  std::fflush(stderr);
}

int64_t writeLocked(FILE *stream, std::span<const char> data) {
  if (isExiting)
    return systemCall(
        [&] { return write(fileno(stream), data.data(), data.size()); });
  if (std::fwrite(data.data(), 1, data.size(), stream) != data.size() ||
      std::fflush(stream) != 0)
    return -errno;
  return static_cast<int64_t>(data.size());
}

int64_t writeOutput(FILE *stream, std::span<const char> data) {
  flockfile(stream);
  int64_t result = writeLocked(stream, data);
  funlockfile(stream);
  return result;
}

} // namespace

int64_t performUnderStream(FILE *stream, const FileRequest &request,
                           std::span<char> data) {
  if (__fpending(stream) && std::fflush(stream) != 0)
    return -errno;
  int descriptor = fileno(stream);
  switch (request.operation) {
  case FileOperation::Read:
    return systemCall([&] {
      return pread(descriptor, data.data(), request.receiveBytes,
                   request.offset);
    });
  case FileOperation::Write:
    return systemCall([&] {
      return pwrite(descriptor, data.data(), request.sendBytes, request.offset);
    });
  case FileOperation::Seek:
    if (fseeko(stream, request.offset, static_cast<int>(request.flags)) != 0)
      return -errno;
    return systemCall([&] { return ftello(stream); });
  case FileOperation::Status:
    return describeDescriptor(descriptor, data.data());
  case FileOperation::Truncate:
    return systemCall([&] { return ftruncate(descriptor, request.offset); });
  case FileOperation::Synchronize:
    return systemCall([&] { return fsync(descriptor); });
  default:
    return -ENOSYS;
  }
}

int64_t performOnStandardStream(const FileRequest &request,
                                std::span<char> data) {
  FILE *stream = request.handle == 0   ? stdin
                 : request.handle == 1 ? stdout
                                       : stderr;
  bool advances = request.offset == abi::AtPosition;
  switch (request.operation) {
  case FileOperation::Read:
    if (advances)
      return readInput(stream, data.first(request.receiveBytes));
    break;
  case FileOperation::Write:
    if (advances)
      return writeOutput(stream, data.first(request.sendBytes));
    break;
  // Programs reopen these with no path only to ask for binary mode.
  case FileOperation::Reopen:
    return request.handle;
  case FileOperation::Close:
  case FileOperation::Append:
    return 0;
  default:
    break;
  }
  return performUnderStream(stream, request, data);
}

} // namespace warpstack::files
