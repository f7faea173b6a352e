// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Reading a line of any length. Nothing else in the library uses the heap.
#include "runtime-stubs/device/files/Api.h"
#include "runtime-stubs/device/files/Bytes.h"
#include "runtime-stubs/device/files/Call.h"
#include "runtime-stubs/device/files/Streams.h"
#include "runtime-stubs/device/libc/Heap.h"

#ifdef WARPSTACK_FILES_ON_CPU
#include <cstdlib>
#endif

namespace warpstack::device {
namespace {

constexpr int NoMemory = 12;
constexpr size_t FirstRoom = 120;

#ifdef WARPSTACK_FILES_ON_CPU
constexpr auto Allocate = std::malloc;
constexpr auto Free = std::free;
#else
constexpr auto Allocate = __warpstack_malloc;
constexpr auto Free = __warpstack_free;
#endif

/// Keeps the first `length` bytes. A vendor's heap may have no realloc.
bool grow(char *&line, size_t &room, size_t length) {
  size_t more = room < FirstRoom ? FirstRoom : 2 * room;
  auto *larger = static_cast<char *>(Allocate(more));
  if (!larger)
    return false;
  copyBytes(larger, line, length);
  if (line)
    Free(line);
  line = larger;
  room = more;
  return true;
}

int64_t readUpTo(Descriptor &file, uint8_t delimiter, char *&line,
                 size_t &room) {
  if (!line)
    room = 0;
  size_t length = 0;
  for (int c = EndOfFile;
       c != delimiter && (c = peekCharacter(file)) != EndOfFile; ++file.next) {
    if (length + 2 > room && !grow(line, room, length)) {
      file.streamFlags |= abi::StreamFailed;
      return failWith(NoMemory);
    }
    line[length++] = static_cast<char>(c);
  }
  if (length == 0)
    return -1;
  line[length] = 0;
  return static_cast<int64_t>(length);
}

} // namespace

int64_t gpu_getdelim(char **line, size_t *room, int delimiter, Stream *stream) {
  return onStream(
      "getdelim", stream, int64_t{-1}, [&](Descriptor &file) -> int64_t {
        if (!line || !room)
          return failWith(abi::Invalid);
        return readUpTo(file, static_cast<uint8_t>(delimiter), *line, *room);
      });
}

int64_t gpu_getline(char **line, size_t *room, Stream *stream) {
  return gpu_getdelim(line, room, '\n', stream);
}

} // namespace warpstack::device
