// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "runtime-stubs/device/files/Bytes.h"

namespace warpstack::device {
namespace {

using Word [[gnu::may_alias]] = uint64_t;
using Pair [[gnu::vector_size(16), gnu::may_alias]] = uint64_t;

uint32_t offsetIn(const void *pointer, uint32_t alignment) {
  return reinterpret_cast<uintptr_t>(pointer) % alignment;
}

// Each of these copies as much as suits it, and says how much that was.

/// Four loads are in flight at once, since one thread hides no other latency.
uint64_t copyPairs(uint8_t *to, const uint8_t *from, uint64_t count) {
  auto *target = reinterpret_cast<Pair *>(to);
  auto *source = reinterpret_cast<const Pair *>(from);
  for (auto *end = source + count / 64 * 4; source != end;
       source += 4, target += 4) {
    Pair a = source[0], b = source[1], c = source[2], d = source[3];
    target[0] = a;
    target[1] = b;
    target[2] = c;
    target[3] = d;
  }
  return count / 64 * 64;
}

uint64_t copyWords(uint8_t *to, const uint8_t *from, uint64_t count) {
  for (uint64_t i = 0; i < count / 8; ++i)
    reinterpret_cast<Word *>(to)[i] = reinterpret_cast<const Word *>(from)[i];
  return count / 8 * 8;
}

/// Makes each word from two of a source that is not aligned.
uint64_t copyShifted(uint8_t *to, const uint8_t *from, uint64_t count) {
  uint32_t lead = 8 - offsetIn(from, 8);
  uint64_t carried = 0;
  for (uint32_t i = 0; i < lead; ++i)
    carried |= uint64_t{from[i]} << 8 * i;
  uint64_t words = (count - lead) / 8;
  for (uint64_t i = 0; i < words; ++i) {
    uint64_t word = reinterpret_cast<const Word *>(from + lead)[i];
    reinterpret_cast<Word *>(to)[i] = carried | word << 8 * lead;
    carried = word >> (64 - 8 * lead);
  }
  return words * 8;
}

} // namespace

[[gnu::noinline]] void copyBytes(void *to, const void *from, uint64_t count) {
  auto *target = static_cast<uint8_t *>(to);
  auto *source = static_cast<const uint8_t *>(from);
  uint64_t done = 0;
  if (count >= 32) {
    for (; offsetIn(target + done, 16) != 0; ++done)
      target[done] = source[done];
    if (offsetIn(source + done, 16) == 0)
      done += copyPairs(target + done, source + done, count - done);
    if (offsetIn(source + done, 8) == 0)
      done += copyWords(target + done, source + done, count - done);
    else
      done += copyShifted(target + done, source + done, count - done);
  }
  for (; done < count; ++done)
    target[done] = source[done];
}

[[gnu::noinline]] void zeroBytes(void *to, uint64_t count) {
  auto *next = static_cast<uint8_t *>(to);
  uint8_t *end = next + count;
  for (; next != end && offsetIn(next, 16) != 0; ++next)
    *next = 0;
  for (; end - next >= 16; next += 16)
    *reinterpret_cast<Pair *>(next) = Pair{};
  for (; next != end; ++next)
    *next = 0;
}

[[gnu::noinline]] uint64_t textLength(const char *text, uint64_t limit) {
  uint64_t length = 0;
  while (length < limit && text[length])
    ++length;
  return length;
}

} // namespace warpstack::device
