// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "entry-abi/ConsoleFormats.h"

#include <gtest/gtest.h>

namespace warpstack::test {
namespace {

using abi::Console;
using abi::respellForConsole;

TEST(ConsoleFormats, SpellsEveryWideIntegerWithL) {
  auto [text, isExact] = respellForConsole(
      "%%zu %-8zu %td %#jx %lld %hd %.2f %s", Console::Driver);
  EXPECT_EQ(text, "%%zu %-8lu %ld %#lx %ld %hd %.2f %s");
  EXPECT_TRUE(isExact);
}

TEST(ConsoleFormats, KnowsWhatTheDriverLacks) {
  std::string many;
  for (int count = 0; count < 33; ++count)
    many += "%d";
  for (const char *format : {"%hhd", "%n", "%F", "%Lf", "%1$d", "%*d", "%.3s",
                             "%ls", "%m", "%", "%5", "%z", many.c_str()}) {
    auto [text, isExact] = respellForConsole(format, Console::Driver);
    EXPECT_EQ(text, format);
    EXPECT_FALSE(isExact) << format;
  }
}

TEST(ConsoleFormats, LeavesNewlibOnlyLinesOfIntegers) {
  EXPECT_TRUE(respellForConsole("%zu\n", Console::Newlib).isExact);
  for (const char *format : {"%d", "%g\n", "%s\n", "%p\n"})
    EXPECT_FALSE(respellForConsole(format, Console::Newlib).isExact) << format;
}

} // namespace
} // namespace warpstack::test
