// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Reading and writing streams without a format.
#include "runtime-stubs/device/files/Api.h"
#include "runtime-stubs/device/files/Bytes.h"
#include "runtime-stubs/device/files/Call.h"
#include "runtime-stubs/device/files/Streams.h"

namespace warpstack::device {
namespace {

/// Gives the line's end, or null. Stores no more than `room` bytes.
char *readLine(Descriptor &file, char *line, int size, size_t room) {
  if (size <= 0)
    return nullptr;
  // Only an error in this call loses the line.
  uint16_t failedBefore = file.streamFlags & abi::StreamFailed;
  file.streamFlags &= ~abi::StreamFailed;
  size_t length = 0;
  for (int c = 0; c != '\n' && length < lesser<size_t>(size - 1, room) &&
                  (c = peekCharacter(file)) != EndOfFile;
       ++file.next)
    line[length++] = static_cast<char>(c);
  bool failed = file.streamFlags & abi::StreamFailed;
  file.streamFlags |= failedBefore;
  if (failed || (length == 0 && size > 1))
    return nullptr;
  if (length < room)
    line[length] = 0;
  return line + length;
}

bool writeText(Descriptor &file, const char *text) {
  uint64_t length = textLength(text);
  return writeStream(file, text, length) == length;
}

/// For a device constructor, which has no service.
[[gnu::noinline, gnu::cold]] int formatOnConsole(const char *format, ...) {
  WARPSTACK_WITH_LIST(format, printToConsole(format, list));
}

} // namespace

size_t gpu_fread(void *to, size_t size, size_t count, Stream *stream) {
  return onStream("fread", stream, size_t{0}, [&](Descriptor &file) {
    return size ? readStream(file, to, size * count) / size : 0;
  });
}

size_t gpu_fread_chk(void *to, size_t room, size_t size, size_t count,
                     Stream *stream) {
  if (size && count > room / size)
    reportBufferOverflow();
  return gpu_fread(to, size, count, stream);
}

int gpu_fgetc(Stream *stream) {
  return onStream("fgetc", stream, EndOfFile, [](Descriptor &file) {
    // Reading ahead would take a second trip, to give the rest back.
    if (uint8_t byte = 0; isBorrower(file))
      return readStream(file, &byte, 1) ? int{byte} : EndOfFile;
    int character = peekCharacter(file);
    file.next += character != EndOfFile;
    return character;
  });
}

int gpu_getchar() { return gpu_fgetc(gpu_stdin); }

int gpu_ungetc(int character, Stream *stream) {
  return onStream("ungetc", stream, EndOfFile, [&](Descriptor &file) {
    return character == EndOfFile ? EndOfFile : pushBack(file, character);
  });
}

char *gpu_fgets_chk(char *line, size_t room, int size, Stream *stream) {
  char *end = onStream<char *>("fgets", stream, nullptr, [&](Descriptor &file) {
    return readLine(file, line, size, room);
  });
  if (end && static_cast<size_t>(end - line) >= room)
    reportBufferOverflow();
  return end ? line : nullptr;
}

char *gpu_fgets(char *line, int size, Stream *stream) {
  return gpu_fgets_chk(line, SIZE_MAX, size, stream);
}

size_t gpu_fwrite(const void *from, size_t size, size_t count, Stream *stream) {
  return onStream("fwrite", stream, size_t{0}, [&](Descriptor &file) {
    return size ? writeStream(file, from, size * count) / size : 0;
  });
}

int gpu_fputc(int character, Stream *stream) {
  auto byte = static_cast<uint8_t>(character);
  return onStream("fputc", stream, EndOfFile, [&](Descriptor &file) {
    return writeStream(file, &byte, 1) ? byte : EndOfFile;
  });
}

int gpu_putchar(int character) {
  if (!findFileService())
    return formatOnConsole("%c", character) < 0 ? EndOfFile : character & 0xff;
  return gpu_fputc(character, gpu_stdout);
}

int gpu_fputs(const char *text, Stream *stream) {
  return onStream("fputs", stream, EndOfFile, [&](Descriptor &file) {
    return writeText(file, text) ? 1 : EndOfFile;
  });
}

int gpu_puts(const char *text) {
  if (!findFileService())
    return formatOnConsole("%s\n", text);
  return onStream("puts", gpu_stdout, EndOfFile, [&](Descriptor &file) {
    return writeText(file, text) && writeText(file, "\n")
               ? static_cast<int>(textLength(text, INT32_MAX - 1)) + 1
               : EndOfFile;
  });
}

[[gnu::noinline, gnu::cold]] void reportBufferOverflow() {
  gpu_fputs("*** buffer overflow detected ***: terminated\n", gpu_stderr);
  trap();
}

} // namespace warpstack::device
