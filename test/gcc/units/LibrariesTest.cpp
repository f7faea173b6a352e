// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Holds the layout's constants against the libraries that are installed.
#include "gcc-plugin/nvptx/Libraries.h"
#include "gcc-plugin/nvptx/Layout.h"

#include <gtest/gtest.h>

using namespace warpstack::gcc::nvptx;

namespace {

TEST(Libraries, EveryFunctionFitsTheRedZone) {
  Libraries libraries(COMPILER_FOLDER);
  std::vector<std::string_view> functions = libraries.allFunctions();
  EXPECT_GT(functions.size(), 2000U);
  for (std::string_view function : functions)
    EXPECT_LE(libraries.stackBytes(function), RedZoneBytes) << function;
}

TEST(Libraries, ParallelRegionsFitTheirAllowance) {
  Libraries libraries(COMPILER_FOLDER);
  for (std::string_view function : libraries.allFunctions()) {
    if (function.starts_with("GOMP_parallel")) {
      EXPECT_LE(libraries.stackBytes(function), CallbackBytes) << function;
    }
  }
}

TEST(Libraries, CountsCallees) {
  Libraries libraries(COMPILER_FOLDER);
  EXPECT_EQ(libraries.stackBytes("memcpy"), 0U);
  EXPECT_GT(libraries.stackBytes("sin"),
            libraries.stackBytes("__kernel_rem_pio2"));
  EXPECT_GT(libraries.stackBytes("__kernel_rem_pio2"), 128U);
}

TEST(Libraries, FindsHiddenState) {
  Libraries libraries(COMPILER_FOLDER);
  for (const char *function : {"rand", "strtok", "gmtime", "lgamma"})
    EXPECT_TRUE(libraries.usesNewlibState(function)) << function;
  for (const char *function :
       {"printf", "puts", "sqrt", "calloc", "__assert_func", "abort"})
    EXPECT_FALSE(libraries.usesNewlibState(function)) << function;
}

TEST(Libraries, KnowsWhatItLacks) {
  EXPECT_FALSE(Libraries(COMPILER_FOLDER).stackBytes("no_such_function"));
  EXPECT_FALSE(Libraries("/no/such/folder").stackBytes("sin"));
}

} // namespace
