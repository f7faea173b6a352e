// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Formats of printf and scanf, for the device code built for the CPU. The input
// is a format, a newline, and the text to scan, which also gives the doubles.
#include "runtime-stubs/device/files/platform/CpuDevice.h"
#include "test/fuzz/Target.h"

#include <algorithm>
#include <cmath>
#include <sys/mman.h>
#include <vector>

namespace warpstack::fuzz {
namespace {

constexpr size_t MaxInputBytes = 1000;
/// The greatest width, precision or argument's number.
constexpr size_t MaxNumber = 1200;
constexpr size_t TargetBytes = 4 * (MaxInputBytes + 4);

/// Arguments that suit any format. Each is the address of one buffer, chosen so
/// that it is also a small int. The first eight doubles are the caller's.
class AnyArguments {
public:
  explicit AnyArguments(std::string_view doubles) {
    doubles.copy(registers + 48, sizeof registers - 48);
    std::memset(target(), 0, TargetBytes);
    std::strcpy(target(), "text"); // NOLINT: it fits
    // x86-64's va_list, with no registers left for integers.
    struct {
      uint32_t integerOffset, floatOffset;
      const void *stack, *registers;
    } layout = {48, 48, stack().data(), registers};
    static_assert(sizeof layout == sizeof list);
    std::memcpy(&list, &layout, sizeof list);
  }

  va_list list;

private:
  static char *target() {
    constexpr uintptr_t Span = uintptr_t{1} << 32;
    static char *address = [] {
      auto start = reinterpret_cast<uintptr_t>(
          mmap(nullptr, Span + 2 * TargetBytes, PROT_NONE,
               MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0));
      auto *page = reinterpret_cast<char *>((start + Span - 1) & -Span);
      require(mprotect(page, 16 + TargetBytes, PROT_READ | PROT_WRITE) == 0,
              "memory can be mapped");
      return page + 16;
    }();
    return address;
  }

  static const std::vector<char *> &stack() {
    static std::vector<char *> words(3 * (MaxNumber + MaxInputBytes), target());
    return words;
  }

  alignas(16) char registers[48 + 8 * 16] = {};
};

/// Greater numbers are slow or name no argument, unless they are too great to
/// be accepted at all.
bool hasModestNumbers(const std::string &format) {
  uint64_t number = 0;
  for (char c : format + ' ') {
    bool isDigit = c >= '0' && c <= '9';
    if (!isDigit && number > MaxNumber && number <= INT32_MAX)
      return false;
    number = isDigit ? std::min<uint64_t>(10 * number + c - '0', 1U << 31) : 0;
  }
  return true;
}

int print(std::vector<char> &text, const std::string &format,
          std::string_view doubles) {
  AnyArguments arguments(doubles);
  errno = ENOENT;
  return device::gpu_vsnprintf(text.data(), text.size(), format.c_str(),
                               arguments.list);
}

void compareNumbers(const std::string &text) {
  char *ours = nullptr;
  char *theirs = nullptr;
  require(device::gpu_strtol(text.c_str(), &ours, 0) ==
                  std::strtol(text.c_str(), &theirs, 0) &&
              ours == theirs,
          "an integer is read as glibc reads it");
  double value = device::gpu_strtod(text.c_str(), &ours);
  double expected = std::strtod(text.c_str(), &theirs);
  require((std::isnan(expected) ? std::isnan(value) : value == expected) &&
              ours == theirs,
          "a double is read as glibc reads it");
}

} // namespace

void run(std::string_view input) {
  static device::CpuDevice cpu([] {
    files::FileSettings settings;
    settings.memoryBytes = 64 << 10;
    settings.openFiles = 8;
    return settings;
  }());
  input = input.substr(0, MaxInputBytes);
  std::string format(takeUntil(input, '\n'));
  if (!hasModestNumbers(format))
    return;

  std::vector<char> cut(7);
  int length = print(cut, format, input);
  if (length >= 0) {
    std::vector<char> whole(length + 1, '?');
    require(print(whole, format, input) == length && whole.back() == '\0',
            "the length does not depend on the room");
    size_t kept = std::min(cut.size(), whole.size()) - 1;
    require(std::memcmp(cut.data(), whole.data(), kept) == 0 && !cut[kept],
            "text that is cut is the start of the whole");
  }

  AnyArguments arguments({});
  int stored = device::gpu_vsscanf(std::string(input).c_str(), format.c_str(),
                                   arguments.list);
  require(stored >= EOF && stored <= std::ranges::count(format, '%'),
          "each stored value has a conversion");
  compareNumbers(std::string(input));
}

} // namespace warpstack::fuzz
