// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "core/Printf.h"

#include "core/Storage.h"

#include <algorithm>
#include <bit>
#include <cstdio>
#include <cstdlib>
#include <string_view>

namespace gpusim {
namespace {

bool isOneOf(char c, std::string_view set) {
  return set.find(c) != std::string_view::npos;
}

class Formatter {
public:
  Formatter(const MemoryReader &read, std::string_view format,
            uint64_t arguments)
      : read(read), rest(format), nextArgument(arguments) {}

  Formatted run() {
    while (!rest.empty()) {
      if (rest.front() == '%')
        convert();
      else
        result.text += take(1);
    }
    return result;
  }

private:
  std::string_view take(size_t count) {
    std::string_view taken = rest.substr(0, count);
    rest.remove_prefix(taken.size());
    return taken;
  }

  std::string_view takeAll(std::string_view set) {
    return take(rest.find_first_not_of(set));
  }

  uint64_t argument(unsigned size) {
    ++result.arguments;
    nextArgument = alignUp(nextArgument, size) + size;
    return read(nextArgument - size, size);
  }

  int takeNumber() {
    if (!rest.starts_with('*'))
      return std::strtol(std::string(takeAll("0123456789")).c_str(), nullptr,
                         10);
    take(1);
    return static_cast<int>(argument(4));
  }

  template <typename T>
  void print(const std::string &conversion, T value) {
    std::string format = "%" + flags + "*.*" + conversion;
    int size =
        std::snprintf(nullptr, 0, format.c_str(), width, precision, value);
    std::string text(std::max(size, 0), '\0');
    std::snprintf(text.data(), text.size() + 1, format.c_str(), width,
                  precision, value);
    result.text += text;
  }

  void convert() {
    std::string_view start = rest;
    take(1);
    flags = takeAll("-+ #0");
    width = takeNumber();
    precision = -1;
    if (rest.starts_with('.')) {
      take(1);
      precision = takeNumber();
    }
    std::string length(takeAll("hljzt"));
    std::string conversion(take(1));
    char kind = conversion[0];

    if (kind == '%') {
      result.text += '%';
    } else if (isOneOf(kind, "diouxX") && !length.empty() && length[0] != 'h') {
      print("l" + conversion, argument(8));
    } else if (isOneOf(kind, "diouxXc")) {
      print(length + conversion, static_cast<int>(argument(4)));
    } else if (isOneOf(kind, "aAeEfFgG")) {
      print(conversion, std::bit_cast<double>(argument(8)));
    } else if (kind == 'p') {
      print(conversion, reinterpret_cast<void *>(argument(8)));
    } else if (kind == 's') {
      uint64_t address = argument(8);
      uint64_t limit = precision < 0 ? UINT64_MAX : precision;
      print(conversion,
            address ? readString(read, address, limit).c_str() : "(null)");
    } else {
      result.text += start.substr(0, start.size() - rest.size());
    }
  }

  const MemoryReader &read;
  std::string_view rest;
  uint64_t nextArgument;
  Formatted result;

  std::string flags;
  int width = 0;
  int precision = 0;
};

} // namespace

std::string readString(const MemoryReader &read, uint64_t address,
                       uint64_t limit) {
  std::string text;
  while (text.size() < limit) {
    char c = static_cast<char>(read(address++, 1));
    if (c == '\0')
      break;
    text += c;
  }
  return text;
}

Formatted formatPrintf(const MemoryReader &read, uint64_t format,
                       uint64_t arguments) {
  return Formatter(read, readString(read, format), arguments).run();
}

} // namespace gpusim
