// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "runtime-stubs/device/files/Decimal.h"

#include "runtime-stubs/device/files/Bytes.h"

namespace warpstack::device {

[[gnu::noinline]] void Decimal::append(uint32_t digit) {
  if (count < Capacity)
    digits[count++] = static_cast<uint8_t>(digit);
  else
    inexact |= digit;
}

void Decimal::trim() {
  while (count > 0 && digits[count - 1] == 0)
    --count;
}

[[gnu::noinline]] void Decimal::shiftLeft(uint32_t bits) {
  // At least log10(2) new digits for each bit.
  auto room = static_cast<int32_t>(bits * 31 / 100 + 1);
  uint64_t carry = 0;
  for (int32_t i = count - 1; i >= -room; --i) {
    carry += uint64_t{digitAt(i)} << bits;
    digits[i + room] = carry % 10;
    carry /= 10;
  }
  int32_t end = count + room;
  int32_t first = 0;
  while (digits[first] == 0)
    ++first;
  point += room - first;
  count = 0;
  for (int32_t i = first; i < end; ++i)
    append(digits[i]);
  trim();
}

[[gnu::noinline]] void Decimal::shiftRight(uint32_t bits) {
  int32_t next = 0;
  uint64_t rest = 0;
  while (rest >> bits == 0)
    rest = rest * 10 + digitAt(next++);
  point -= next - 1;
  int32_t end = count;
  count = 0;
  for (; rest != 0 || next < end; ++next) {
    append(rest >> bits);
    rest &= (uint64_t{1} << bits) - 1;
    rest = rest * 10 + (next < end ? digits[next] : 0);
  }
  trim();
}

void Decimal::assign(uint64_t mantissa, int32_t exponent) {
  clear();
  if (mantissa == 0) {
    point = 1;
    return;
  }
  // Whole numbers and simple fractions then need little or no shifting.
  for (; exponent < 0 && mantissa % 2 == 0; mantissa /= 2)
    ++exponent;
  for (uint64_t rest = mantissa; rest != 0; rest /= 10)
    ++count;
  point = count;
  for (int32_t i = count; i-- > 0; mantissa /= 10)
    digits[i] = mantissa % 10;
  trim();
  for (int32_t left = exponent; left > 0; left -= MaxShift)
    shiftLeft(lesser(left, MaxShift));
  for (int32_t left = -exponent; left > 0; left -= MaxShift)
    shiftRight(lesser(left, MaxShift));
}

[[gnu::noinline]] void Decimal::round(int64_t kept) {
  if (kept >= count)
    return;
  uint32_t dropped = digitAt(kept);
  bool isTie = dropped == 5 && kept + 1 == count;
  bool up = isTie ? digitAt(kept - 1) % 2 : dropped >= 5;
  count = kept < 0 ? 0 : static_cast<int32_t>(kept);
  if (!up) {
    trim();
    return;
  }
  while (count > 0 && digits[count - 1] == 9)
    --count;
  if (count > 0) {
    ++digits[count - 1];
  } else {
    append(1);
    ++point;
  }
}

uint64_t Decimal::toBinary(int32_t &exponent) {
  // Bring the number between a half and one, at three bits a digit.
  exponent = -MaxShift;
  while (point > 0) {
    int32_t bits = lesser(3 * point, MaxShift);
    shiftRight(bits);
    exponent += bits;
  }
  while (point < 0 || digits[0] < 5) {
    int32_t bits = point < 0 ? lesser(-3 * point, MaxShift) : 1;
    shiftLeft(bits);
    exponent -= bits;
  }
  shiftLeft(MaxShift);
  uint64_t mantissa = 0;
  for (int32_t i = 0; i < point; ++i)
    mantissa = mantissa * 10 + digitAt(i);
  return mantissa | (inexact || count > point);
}

} // namespace warpstack::device
