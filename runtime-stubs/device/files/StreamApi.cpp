// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Opening, closing, positioning and asking about streams.
#include "runtime-stubs/device/files/Api.h"
#include "runtime-stubs/device/files/Call.h"
#include "runtime-stubs/device/files/HostStore.h"
#include "runtime-stubs/device/files/Streams.h"

namespace warpstack::device {
namespace {

enum BufferMode { FullyBuffered, LineBuffered, Unbuffered };

struct Mode {
  Mode(uint32_t openFlags, uint16_t streamFlags)
      : openFlags(openFlags), streamFlags(streamFlags) {}
  /// Sets errno if the text is not a mode.
  explicit Mode(const char *text);

  uint32_t openFlags = abi::OpenReadOnly;
  /// Zero if the mode is not valid.
  uint16_t streamFlags = 0;
};

constexpr uint16_t ReadsAndWrites = abi::StreamReads | abi::StreamWrites;

[[gnu::noinline]] Mode::Mode(const char *text) {
  if (!text || (*text != 'r' && *text != 'w' && *text != 'a')) {
    failWith(abi::Invalid);
    return;
  }
  streamFlags = *text == 'r' ? abi::StreamReads : abi::StreamWrites;
  if (*text != 'r')
    openFlags = abi::OpenWriteOnly | abi::OpenCreate |
                (*text == 'w' ? abi::OpenTruncate : abi::OpenAppend);
  // glibc reads six more letters, and ignores those that it does not know.
  for (int i = 1; i <= 6 && text[i] && text[i] != ','; ++i) {
    if (text[i] == 'x')
      openFlags |= abi::OpenExclusive;
    if (text[i] == '+') {
      openFlags = (openFlags & ~abi::OpenAccessMask) | abi::OpenReadWrite;
      streamFlags = ReadsAndWrites;
    }
  }
}

/// A stream that only appends starts at the end.
Stream *start(Descriptor &file, const Mode &mode) {
  file.streamFlags = mode.streamFlags;
  if (mode.openFlags & abi::OpenAppend && mode.streamFlags == abi::StreamWrites)
    seekFile(file, 0, abi::FromEnd);
  return streamOn(file);
}

/// `opened` is a new descriptor's number, or an error.
[[gnu::noinline]] Stream *startOn(int64_t opened, const Mode &mode) {
  int64_t number = toLibraryResult(opened);
  Descriptor *file = number < 0 ? nullptr
                                : lockDescriptor(static_cast<int>(number),
                                                 /*isForStream=*/true);
  if (!file)
    return nullptr;
  Stream *stream = start(*file, mode);
  unlock(lockOf(*file));
  return stream;
}

Stream *openStream(abi::FileStore store, const char *path, const Mode &mode,
                   uint32_t permissions) {
  if (!mode.streamFlags)
    return nullptr;
  return startOn(openFile(store, path, mode.openFlags, permissions), mode);
}

Stream *openUnnamed(uint16_t streamFlags) {
  if (!hasAnnex()) {
    failWith(abi::OutOfMemory);
    return nullptr;
  }
  return openStream(abi::FileStore::Memory, "/",
                    {abi::OpenReadWrite | abi::OpenUnnamed, streamFlags}, 0600);
}

/// The host's streams cannot lead to the device's files.
Stream *refuseBorrowed() {
  failWith(abi::NotSupported);
  return nullptr;
}

int flushEveryStream() {
  int result = 0;
  bool hasBorrowed = false;
  for (uint32_t i = 0, end = endOfDescriptors(); i < end; ++i) {
    Descriptor &file = descriptorAt(i);
    hasBorrowed |= isBorrower(file);
    if (isBorrower(file) ||
        !(shared(file.streamFlags) & abi::StreamUnconfirmed))
      continue;
    LockGuard guard(lockOf(file));
    result |= confirmWrites(file);
  }
  if (hasBorrowed)
    result |= static_cast<int>(toLibraryResult(
        host::ask(abi::FileOperation::Flush, abi::LentHandles)));
  return result;
}

} // namespace

// Casts, since only they give constants that need no device constructor.
Stream *gpu_stdin = reinterpret_cast<Stream *>(abi::streamValue(0, 0));
Stream *gpu_stdout = reinterpret_cast<Stream *>(abi::streamValue(1, 0));
Stream *gpu_stderr = reinterpret_cast<Stream *>(abi::streamValue(2, 0));

int *gpu_errno_location() { return errnoLocation(); }

Stream *gpu_fopen(const char *path, const char *mode) {
  return onPath<Stream *>("fopen", path, nullptr, [&] {
    return openStream(fileService().store, path, Mode(mode), 0666);
  });
}

Stream *gpu_tmpfile() {
  return onPath<Stream *>("tmpfile", nullptr, nullptr,
                          [&] { return openUnnamed(ReadsAndWrites); });
}

Stream *gpu_fmemopen(void *bytes, size_t size, const char *text) {
  return onPath<Stream *>("fmemopen", nullptr, nullptr, [&]() -> Stream * {
    Mode mode(text);
    if (!mode.streamFlags)
      return nullptr;
    return bytes ? startOn(openBuffer(bytes, size, mode.openFlags), mode)
                 : openUnnamed(mode.streamFlags);
  });
}

Stream *gpu_freopen(const char *path, const char *text, Stream *stream) {
  if (!stream)
    stopAtNullStream("freopen");
  return call<Stream *>(
      "freopen", path, nullptr,
      [&](Descriptor *&file) { return file = lockStream(stream); },
      [&](Descriptor *file) -> Stream * {
        if (isBorrower(*file))
          return refuseBorrowed();
        Mode mode(text);
        if (mode.streamFlags &&
            toLibraryResult(replaceFile(*file, path, mode.openFlags)) == 0)
          return start(*file, mode);
        closeFile(*file);
        return nullptr;
      });
}

Stream *gpu_fdopen(int descriptor, const char *text) {
  return call<Stream *>(
      "fdopen", nullptr, nullptr,
      [&](Descriptor *&file) { return file = lockDescriptor(descriptor); },
      [&](Descriptor *file) -> Stream * {
        if (isBorrower(*file))
          return refuseBorrowed();
        Mode mode(text);
        uint32_t granted = file->openFlags & abi::OpenAccessMask;
        if (!mode.streamFlags ||
            (granted != abi::OpenReadWrite &&
             granted != (mode.openFlags & abi::OpenAccessMask))) {
          failWith(abi::Invalid);
          return nullptr;
        }
        if (file->streamFlags) {
          file->streamFlags |= mode.streamFlags;
          return streamOn(*file);
        }
        if (mode.openFlags & ~file->openFlags & abi::OpenAppend &&
            toLibraryResult(makeAppending(*file)) < 0)
          return nullptr;
        return start(*file, mode);
      });
}

int gpu_fclose(Stream *stream) {
  return onStream("fclose", stream, EndOfFile, [&](Descriptor &file) {
    return toLibraryResult(closeFile(file));
  });
}

int gpu_fflush(Stream *stream) {
  if (!stream)
    return onPath("fflush", nullptr, EndOfFile,
                  [] { return flushEveryStream(); });
  return onStream("fflush", stream, EndOfFile,
                  [](Descriptor &file) { return flushStream(file); });
}

int gpu_setvbuf(Stream *stream, char *, int mode, size_t) {
  return onStream("setvbuf", stream, EndOfFile, [&](Descriptor &file) {
    if (mode < FullyBuffered || mode > Unbuffered)
      return EndOfFile;
    if (isBorrower(file))
      return static_cast<int>(toLibraryResult(
          host::ask({abi::FileOperation::SetBuffering, file.handle, 0,
                     static_cast<uint32_t>(mode)},
                    nullptr, nullptr)));
    file.streamFlags &= ~(abi::StreamWritesThrough | abi::StreamReadsExactly);
    if (mode != FullyBuffered)
      file.streamFlags |= abi::StreamWritesThrough;
    if (mode == Unbuffered)
      file.streamFlags |= abi::StreamReadsExactly;
    return 0;
  });
}

void gpu_setbuf(Stream *stream, char *buffer) {
  gpu_setvbuf(stream, buffer, buffer ? FullyBuffered : Unbuffered, 0);
}

int gpu_fileno(Stream *stream) {
  return onStream("fileno", stream, -1, [](Descriptor &file) {
    return file.store == abi::FileStore::Buffer ? failWith(abi::BadDescriptor)
                                                : fileNumberOf(file);
  });
}

// A bad stream is at its end and has failed, so that loops on it stop.
int gpu_feof(Stream *stream) {
  return onStream("feof", stream, 1, [](Descriptor &file) {
    return (file.streamFlags & abi::StreamAtEnd) != 0;
  });
}

int gpu_ferror(Stream *stream) {
  return onStream("ferror", stream, 1, [](Descriptor &file) {
    return (file.streamFlags & abi::StreamFailed) != 0;
  });
}

void gpu_clearerr(Stream *stream) {
  onStream("clearerr", stream, -1, [](Descriptor &file) {
    file.streamFlags &= ~(abi::StreamAtEnd | abi::StreamFailed);
    return 0;
  });
}

int gpu_fseek(Stream *stream, int64_t offset, int whence) {
  return onStream("fseek", stream, -1, [&](Descriptor &file) {
    return seekStream(file, offset, whence);
  });
}

int64_t gpu_ftell(Stream *stream) {
  return onStream("ftell", stream, int64_t{-1},
                  [](Descriptor &file) { return tellStream(file); });
}

void gpu_rewind(Stream *stream) {
  onStream("rewind", stream, -1, [](Descriptor &file) {
    int result = seekStream(file, 0, abi::FromStart);
    file.streamFlags &= ~(abi::StreamAtEnd | abi::StreamFailed);
    return result;
  });
}

int gpu_fgetpos(Stream *stream, int64_t *position) {
  int64_t offset = gpu_ftell(stream);
  if (offset < 0)
    return -1;
  *position = offset;
  return 0;
}

int gpu_fsetpos(Stream *stream, const int64_t *position) {
  return gpu_fseek(stream, *position, abi::FromStart);
}

} // namespace warpstack::device
