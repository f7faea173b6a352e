// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "runtime-stubs/host/files/LentStreams.h"

#include "entry-abi/FileService.h"
#include "runtime-stubs/host/files/OpenStreams.h"
#include "runtime-stubs/host/files/StandardStreams.h"

#include <memory>
#include <ranges>
#include <stdio_ext.h>

namespace warpstack::files {
namespace {

using LockedStream = std::unique_ptr<FILE, void (*)(FILE *)>;

/// Null unless the stream is open. An fclose waits for the lock.
LockedStream lockIfOpen(FILE *stream) {
  OpenStreams open;
  if (!open.contains(stream))
    return {nullptr, funlockfile};
  flockfile(stream);
  return {stream, funlockfile};
}

uint32_t flagsOf(FILE *stream) {
  auto bit = [](int isSet, uint32_t flag) { return isSet ? flag : 0; };
  return bit(__freadable(stream), abi::StreamReads) |
         bit(__fwritable(stream), abi::StreamWrites) |
         bit(std::feof(stream), abi::StreamAtEnd) |
         bit(std::ferror(stream), abi::StreamFailed);
}

/// The bytes stay in the stream's buffer, so they can always be given back.
size_t readWhatIsReady(FILE *stream, std::span<char> data) {
  size_t count = 0;
  for (int c = 0; c != '\n' && count < data.size() &&
                  (count == 0 || stream->_IO_read_ptr < stream->_IO_read_end) &&
                  (c = std::getc(stream)) != EOF;)
    data[count++] = static_cast<char>(c);
  return count;
}

int64_t readFrom(FILE *stream, std::span<char> data, uint32_t flags) {
  errno = EIO;
  size_t count = flags & abi::ReadWhatIsReady
                     ? readWhatIsReady(stream, data)
                     : std::fread(data.data(), 1, data.size(), stream);
  return count || data.empty() || std::feof(stream)
             ? static_cast<int64_t>(count)
             : -errno;
}

int64_t writeTo(FILE *stream, std::span<char> data) {
  errno = EIO;
  return std::fwrite(data.data(), 1, data.size(), stream) == data.size()
             ? std::ssize(data)
             : -errno;
}

void takeBack(FILE *stream, std::span<char> unread, uint32_t set,
              uint32_t cleared) {
  for (char byte : std::views::reverse(unread))
    std::ungetc(static_cast<unsigned char>(byte), stream);
  // No function sets an indicator, or clears only one.
  auto bits = [](uint32_t flags) {
    return (flags & abi::StreamAtEnd ? _IO_EOF_SEEN : 0) |
           (flags & abi::StreamFailed ? _IO_ERR_SEEN : 0);
  };
  stream->_flags = (stream->_flags | bits(set)) & ~bits(cleared);
}

int64_t resultOf(int status) { return status == 0 ? 0 : -errno; }

int64_t performOnLocked(FILE *stream, const FileRequest &request,
                        std::span<char> data) {
  bool advances = request.offset == abi::AtPosition;
  switch (request.operation) {
  case FileOperation::Read:
    if (advances)
      return readFrom(stream, data.first(request.receiveBytes), request.flags);
    break;
  case FileOperation::Write:
    if (advances)
      return writeTo(stream, data.first(request.sendBytes));
    break;
  case FileOperation::GiveBack:
    takeBack(stream, data.first(request.sendBytes), request.flags,
             request.mode);
    return 0;
  case FileOperation::Tell:
    return systemCall([&] { return ftello(stream); });
  case FileOperation::SetBuffering:
    errno = EINVAL;
    return resultOf(
        std::setvbuf(stream, nullptr, static_cast<int>(request.mode), BUFSIZ));
  case FileOperation::Flush:
    return resultOf(std::fflush(stream));
  default:
    break;
  }
  return performUnderStream(stream, request, data);
}

} // namespace

FILE *LentStreams::streamOf(int32_t handle) const {
  auto place = static_cast<size_t>(int64_t{handle} - abi::LentHandles - 1);
  return place < streams.size() ? streams[place] : nullptr;
}

int64_t LentStreams::lend(const FileRequest &request) {
  FILE *wanted = request.handle ? streamOf(request.handle)
                                : reinterpret_cast<FILE *>(request.offset);
  if (LockedStream stream = lockIfOpen(wanted)) {
    auto [entry, isNew] = handles.try_emplace(
        wanted, abi::LentHandles + 1 + static_cast<int32_t>(streams.size()));
    if (isNew)
      streams.push_back(wanted);
    return int64_t{flagsOf(wanted)} << 32 | entry->second;
  }
  // Few programs check what fprintf gives.
  if (!request.handle && !std::exchange(hasWarned, true))
    std::fprintf(stderr,
                 "warpstack: device code cannot use the stream at %p: it is "
                 "closed, a mapped copy, from open_memstream, or no stream\n",
                 static_cast<void *>(wanted));
  return -EBADF;
}

int64_t LentStreams::flushAll() {
  int64_t result = 0;
  for (FILE *lent : streams)
    if (LockedStream stream = lockIfOpen(lent);
        stream && __fpending(lent) && std::fflush(lent) != 0)
      result = -errno;
  return result;
}

int64_t LentStreams::perform(const FileRequest &request, std::span<char> data) {
  if (request.operation == FileOperation::Borrow)
    return lend(request);
  if (request.operation == FileOperation::Flush &&
      request.handle == abi::LentHandles)
    return flushAll();
  LockedStream stream = lockIfOpen(streamOf(request.handle));
  if (!stream)
    return -EBADF;
  if (request.operation != FileOperation::Close)
    return performOnLocked(stream.get(), request, data);
  stream.reset();
  return resultOf(std::fclose(streamOf(request.handle)));
}

} // namespace warpstack::files
