// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The parts of Print.h that every conversion uses.
#include "runtime-stubs/device/files/Print.h"

namespace warpstack::device {

[[gnu::noinline]] void Output::passOn() {
  failed = failed || writeStream(*file, buffer, used) != used;
  passedOn += used;
  used = 0;
}

[[gnu::noinline]] void Output::put(char character) {
  if (used == capacity && file)
    passOn();
  if (used < capacity)
    buffer[used++] = character;
  else
    ++passedOn;
}

[[gnu::noinline]] void Output::put(const char *text, uint64_t count) {
  while (count != 0) {
    if (used == capacity && !file) {
      passedOn += count;
      return;
    }
    if (used == capacity)
      passOn();
    uint64_t part = lesser<uint64_t>(count, capacity - used);
    copyBytes(buffer + used, text, part);
    used += part;
    text += part;
    count -= part;
  }
}

[[gnu::noinline]] void Output::repeat(char character, int64_t count) {
  for (; count > 0 && (file || used < capacity); --count)
    put(character);
  if (count > 0)
    passedOn += count;
}

int Output::finish() {
  if (file)
    passOn();
  if (failed)
    return -1;
  return total() > INT32_MAX ? failWith(abi::ValueOverflow)
                             : static_cast<int>(total());
}

[[gnu::noinline]] int64_t openField(Output &out, const PrintSpec &spec,
                                    char sign, char radix, int64_t length) {
  int64_t padding = spec.width - length - (sign ? 1 : 0) - (radix ? 2 : 0);
  bool left = spec.has(PrintSpec::Left);
  bool zeros = spec.has(PrintSpec::Zeros) && !left;
  if (padding > 0 && !left && !zeros)
    out.repeat(' ', padding);
  if (sign)
    out.put(sign);
  if (radix) {
    out.put('0');
    out.put(radix);
  }
  if (zeros)
    out.repeat('0', padding);
  return left ? padding : 0;
}

[[gnu::noinline]] uint32_t countDigits(uint64_t value, uint32_t base) {
  uint32_t count = 1;
  for (uint64_t power = base; power <= value; ++count)
    if (__builtin_mul_overflow(power, uint64_t{base}, &power))
      return count + 1;
  return count;
}

[[gnu::noinline]] void putDigits(Output &out, uint64_t value, uint32_t base,
                                 uint32_t count, bool upperCase) {
  char digits[64];
  for (uint32_t i = count; i-- > 0;) {
    // A GPU has no instruction for division, so the divisors are constants.
    uint64_t rest = base == 10   ? value / 10
                    : base == 16 ? value >> 4
                    : base == 8  ? value >> 3
                                 : value >> 1;
    auto digit = static_cast<int>(value - rest * base);
    digits[i] = digit < 10 ? '0' + digit : (upperCase ? 'A' : 'a') + digit - 10;
    value = rest;
  }
  out.put(digits, count);
}

const char *errorText(int error) {
  const abi::FileServiceBlock *service = findFileService();
  if (!service || static_cast<uint32_t>(error) >= service->errorTextCount)
    return nullptr;
  return at<char>(service->errorTexts) + error * abi::ErrorTextBytes;
}

[[gnu::noinline]] void putErrorText(Output &out, int error) {
  if (const char *text = errorText(error)) {
    out.put(text);
    return;
  }
  out.put(error < 0 ? "Unknown error -" : "Unknown error ");
  uint64_t number = error < 0 ? -int64_t{error} : error;
  putDigits(out, number, 10, countDigits(number, 10));
}

} // namespace warpstack::device
