// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "runtime-stubs/device/files/Streams.h"

#include "runtime-stubs/device/files/Bytes.h"
#include "runtime-stubs/device/files/HostStore.h"
#include "runtime-stubs/device/files/Lock.h"

namespace warpstack::device {
namespace {

constexpr uint32_t SmallRefill = abi::StreamBufferBytes - abi::PushBackBytes;
/// What a call does not use has to be sent back.
constexpr uint32_t BorrowedRefill = 256;

int64_t unreadBytes(const Descriptor &file) {
  return static_cast<int64_t>(file.end - file.next);
}

[[gnu::noinline]] int failStream(Descriptor &file, int64_t result) {
  file.streamFlags |= abi::StreamFailed;
  return failWith(static_cast<int>(-result));
}

bool hasSpareBuffer(const Descriptor &file) {
  return !file.largeBuffer && isSpare(file);
}

[[gnu::noinline]] uint64_t bufferOf(const Descriptor &file) {
  const abi::FileServiceBlock &service = fileService();
  if (hasSpareBuffer(file))
    return reinterpret_cast<uint64_t>(&file) +
           offsetof(abi::SpareDescriptor, buffer);
  if (!file.largeBuffer)
    return reinterpret_cast<uint64_t>(workspaceOf(file));
  return service.annex.largeBuffers +
         uint64_t{file.largeBuffer - 1} * service.largeBufferBytes;
}

uint32_t smallRefillOf(const Descriptor &file) {
  return isSpare(file) ? abi::SpareBufferBytes - abi::SparePushBackBytes
                       : SmallRefill;
}

/// A host file that is read on and on gets a large buffer, if one is free.
/// Refills grow by steps, since one thread has to copy all that they bring.
uint32_t prepareRefill(Descriptor &file) {
  if (file.streamFlags & abi::StreamReadsExactly)
    return 1;
  if (isBorrower(file))
    return BorrowedRefill;
  if (file.store != abi::FileStore::Host ||
      file.handle < abi::FirstFileHandle || file.refills++ == 0 ||
      (!file.largeBuffer && !hasAnnex()))
    return smallRefillOf(file);
  abi::FileServiceBlock &service = fileService();
  for (uint32_t i = 0; !file.largeBuffer && i < service.largeBufferCount; ++i)
    if (tryLock(service.largeBufferLocks[i]))
      file.largeBuffer = i + 1;
  if (!file.largeBuffer)
    return smallRefillOf(file);
  return lesser(SmallRefill << 2 * lesser(file.refills - 1, 4U),
                service.largeBufferBytes - abi::PushBackBytes);
}

/// Gives zero at the end and on an error, and notes which it was.
[[gnu::noinline]] uint64_t readMore(Descriptor &file, void *to, uint64_t count,
                                    bool readsAhead) {
  int64_t got = 0;
  if (!(file.streamFlags & abi::StreamReads))
    got = -abi::BadDescriptor;
  else if (readsAhead && isBorrower(file))
    got = host::readWhatIsReady(file.handle, to, count);
  else
    got = readFile(file, to, count, abi::AtPosition);
  if (got > 0)
    return got;
  if (got < 0)
    failStream(file, got);
  else
    file.streamFlags |= abi::StreamAtEnd;
  dropReadAhead(file);
  return 0;
}

/// Moves the descriptor back to where the program has read.
int64_t returnReadAhead(Descriptor &file) {
  if (int64_t unread = unreadBytes(file))
    if (int64_t result = seekFile(file, -unread, abi::FromCurrent); result < 0)
      return result;
  dropReadAhead(file);
  return 0;
}

} // namespace

[[gnu::noinline]] bool refill(Descriptor &file) {
  if (file.streamFlags & abi::StreamAtEnd)
    return false;
  uint32_t count = prepareRefill(file);
  uint64_t start =
      bufferOf(file) +
      (hasSpareBuffer(file) ? abi::SparePushBackBytes : abi::PushBackBytes);
  uint64_t got = readMore(file, at<char>(start), count, /*readsAhead=*/true);
  if (got == 0)
    return false;
  file.next = start;
  file.end = start + got;
  return true;
}

int pushBack(Descriptor &file, uint8_t character) {
  if (!(file.streamFlags & abi::StreamReads))
    return EndOfFile;
  uint64_t buffer = bufferOf(file);
  if (file.next == file.end)
    file.next = file.end =
        buffer +
        (hasSpareBuffer(file) ? abi::SpareBufferBytes : abi::StreamBufferBytes);
  if (file.next == buffer)
    return EndOfFile;
  file.streamFlags &= ~abi::StreamAtEnd;
  return *at<uint8_t>(--file.next) = character;
}

uint64_t readStream(Descriptor &file, void *to, uint64_t count) {
  uint64_t done = 0;
  while (done < count) {
    char *target = static_cast<char *>(to) + done;
    uint64_t left = count - done;
    // On the host, only a read that fills half a port is worth its own trip.
    uint64_t direct = file.store == abi::FileStore::Host
                          ? fileService().portBytes / 2
                          : SmallRefill;
    uint64_t part = lesser<uint64_t>(left, unreadBytes(file));
    if (part) {
      copyBytes(target, at<char>(file.next), part);
      file.next += part;
    } else if (file.streamFlags &
               abi::StreamAtEnd) { // NOLINT(bugprone-branch-clone)
      break;
    } else if (left >= direct || file.streamFlags & abi::StreamReadsExactly ||
               isBorrower(file) ||
               (isSpare(file) && left >= abi::SpareBufferBytes)) {
      part = readMore(file, target, left, /*readsAhead=*/false);
      if (!part)
        break;
    } else if (!refill(file)) {
      break;
    }
    done += part;
  }
  return done;
}

[[gnu::noinline]] bool startWriting(Descriptor &file) {
  if (!(file.streamFlags & abi::StreamWrites)) {
    failStream(file, -abi::BadDescriptor);
    return false;
  }
  // What was read from a pipe cannot be given back.
  if (file.end && returnReadAhead(file) < 0)
    dropReadAhead(file);
  return true;
}

[[gnu::noinline]] uint64_t writeStream(Descriptor &file, const void *from,
                                       uint64_t count) {
  if (count == 0 || !startWriting(file))
    return 0;
  bool logs = file.store == abi::FileStore::Host &&
              !(file.streamFlags & abi::StreamWritesThrough) &&
              count < fileService().logBytes / 2;
  if (logs)
    file.streamFlags |= abi::StreamUnconfirmed;
  uint64_t done = 0;
  while (done < count) {
    const char *rest = static_cast<const char *>(from) + done;
    int64_t part = logs ? host::appendToLog(file.handle, rest, count)
                        : writeFile(file, rest, count - done, abi::AtPosition);
    if (part <= 0) {
      failStream(file, part ? part : -abi::InputOutput);
      break;
    }
    done += part;
  }
  return done;
}

[[gnu::noinline]] int confirmWrites(Descriptor &file) {
  if (!(file.streamFlags & abi::StreamUnconfirmed))
    return 0;
  file.streamFlags &= ~abi::StreamUnconfirmed;
  int64_t result = host::ask(abi::FileOperation::Flush, file.handle);
  return result < 0 ? failStream(file, result) : 0;
}

int flushStream(Descriptor &file) {
  // Host code may have left bytes in the stream's buffer.
  if (isBorrower(file))
    file.streamFlags |= abi::StreamUnconfirmed;
  if (confirmWrites(file) < 0)
    return EndOfFile;
  int64_t result = returnReadAhead(file);
  return result == -abi::IllegalSeek ? 0 : toLibraryResult(result);
}

int seekStream(Descriptor &file, int64_t offset, uint32_t whence) {
  if (whence > abi::FromEnd ||
      (whence == abi::FromCurrent &&
       __builtin_sub_overflow(offset, unreadBytes(file), &offset)))
    return failWith(abi::Invalid);
  if (confirmWrites(file) < 0 ||
      toLibraryResult(seekFile(file, offset, whence)) < 0)
    return -1;
  dropReadAhead(file);
  file.streamFlags &= ~abi::StreamAtEnd;
  return 0;
}

int64_t tellStream(Descriptor &file) {
  int64_t position = isBorrower(file)
                         ? host::ask(abi::FileOperation::Tell, file.handle)
                         : seekFile(file, 0, abi::FromCurrent);
  if (position < 0)
    return toLibraryResult(position);
  position -= unreadBytes(file);
  return position < 0 ? failWith(abi::Invalid) : position;
}

} // namespace warpstack::device
