// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Holds the layout's constants against the libraries that are installed.
#include "gcc-plugin/nvptx/libraries/Libraries.h"
#include "entry-abi/releases/Gcc.h"
#include "gcc-plugin/entries/Teams.h"
#include "gcc-plugin/nvptx/Layout.h"

#include <filesystem>
#include <fstream>
#include <gtest/gtest.h>

using namespace warpstack::gcc;
using namespace warpstack::gcc::nvptx;

namespace {

std::string setting(const char *name) {
  const char *value = std::getenv(name);
  return value ? value : "";
}

unsigned release() { return std::stoi(setting("RELEASE")); }
std::string libraryFolder() { return setting("LIBRARY_FOLDER"); }

uint64_t bytesOf(Libraries &libraries, std::string_view function) {
  return libraries.measure(function).value().bytes;
}

/// What stops the measurement of a library whose only function, f, has `body`.
std::string obstacleIn(const std::string &body) {
  std::filesystem::path folder =
      testing::TempDir() + "libraries-" + std::to_string(getpid());
  std::filesystem::create_directories(folder / "mgomp");
  std::ofstream(folder / "mgomp/libgcc.a")
      << "// BEGIN PREAMBLE\n// BEGIN GLOBAL FUNCTION DEF: f\n.func f\n{\n"
      << body << "\n}\n";
  std::string obstacle = Libraries(folder).measure("f").value().obstacle;
  std::filesystem::remove_all(folder);
  return obstacle;
}

TEST(Libraries, EveryFunctionFitsTheRedZone) {
  Libraries libraries(libraryFolder());
  std::vector<std::string_view> functions = libraries.allFunctions();
  EXPECT_GT(functions.size(), 2000U);
  for (std::string_view function : functions) {
    LibraryStack stack = libraries.measure(function).value();
    EXPECT_LE(stack.bytes, redZoneBytes(release())) << function;
    // Calls of these are refused, as the depth depends on the data.
    // The last are libgcc's own kernels.
    bool isRefused = function.starts_with("backtrace_");
    for (const char *name :
         {"cleanup_glue", "collect_", "trecurse", "delete_treap", "find_file",
          "flush_all_units", "insert", "next_format", "nml_write_obj",
          "reset_node", "__do_global_"})
      isRefused |= stack.obstacle.starts_with(name);
    EXPECT_TRUE(isRefused || stack.obstacle.empty()) << stack.obstacle;
  }
}

TEST(Libraries, ParallelRegionsFitTheirAllowance) {
  Libraries libraries(libraryFolder());
  for (std::string_view function : libraries.allFunctions()) {
    if (function.starts_with("GOMP_parallel")) {
      EXPECT_LE(bytesOf(libraries, function), CallbackBytes) << function;
    }
  }
}

TEST(Libraries, CountsCalleesAndRecursion) {
  Libraries libraries(libraryFolder());
  EXPECT_EQ(bytesOf(libraries, "memcpy"), 0U);
  EXPECT_GT(bytesOf(libraries, "sin"), bytesOf(libraries, "__kernel_rem_pio2"));
  EXPECT_GT(bytesOf(libraries, "__kernel_rem_pio2"), 128U);
  EXPECT_EQ(bytesOf(libraries, "qsort"), 8 * 128U);
}

TEST(Libraries, SaysWhatItCannotMeasure) {
  EXPECT_EQ(obstacleIn("ret;"), "");
  EXPECT_EQ(obstacleIn("mov.u64 %r1,__nvptx_stacks;"),
            "f has a prologue that the plugin does not know");
  EXPECT_EQ(obstacleIn("sub.u64 %stack,%stack,%r1;"),
            "f allocates on the stack with no check");
  EXPECT_EQ(obstacleIn("call f;"), "f recurses with no check");
  EXPECT_EQ(Libraries("/no/such/folder").measure("sin").value().obstacle,
            "/no/such/folder/mgomp/libgcc.a cannot be read");
}

TEST(Libraries, KnowsWhatLanesCanCall) {
  using enum Libraries::LaneUse;
  Libraries libraries(libraryFolder());
  for (const char *function : {"sqrt", "memcpy", "malloc", "__assert_func"})
    EXPECT_EQ(libraries.laneUseOf(function), Directly) << function;
  EXPECT_EQ(libraries.laneUseOf("sin"), ThroughCopy);
  EXPECT_EQ(libraries.laneUseOf("qsort"), Never);
}

TEST(Libraries, TasksHaveTheKnownLayout) {
  Archives archives(libraryFolder() + "/mgomp");
  auto has = [&](const char *function, const std::string &text) {
    return archives.find(function)->mentions(text);
  };
  uint64_t growth = warpstack::releases::gccTaskGrowth(release());
  auto at = [](uint64_t offset) { return "+" + std::to_string(offset) + "]"; };
  EXPECT_TRUE(has("gomp_new_icv", at(ThreadTaskOffset)));
  EXPECT_TRUE(
      has("gomp_new_icv", "," + std::to_string(TaskBytes + growth) + ";"));
  EXPECT_TRUE(has("omp_set_num_threads",
                  "," + std::to_string(TaskThreadsOffset + growth) + ";"));
  EXPECT_TRUE(
      has("GOMP_teams4", at(TaskThreadLimitOffset - TaskThreadsOffset)));
}

TEST(Libraries, FindsHiddenState) {
  Libraries libraries(libraryFolder());
  for (const char *function : {"rand", "strtok", "gmtime", "lgamma"})
    EXPECT_TRUE(libraries.usesNewlibState(function)) << function;
  for (const char *function :
       {"printf", "puts", "sqrt", "calloc", "__assert_func", "abort"})
    EXPECT_FALSE(libraries.usesNewlibState(function)) << function;
}

TEST(Libraries, KnowsWhatItLacks) {
  EXPECT_FALSE(Libraries(libraryFolder()).measure("no_such_function"));
}

} // namespace
