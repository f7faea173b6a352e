// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include "cuda/Api.h"

#include <filesystem>
#include <gtest/gtest.h>
#include <map>
#include <string>
#include <vector>

#define EXPECT_OK(call) EXPECT_EQ(call, CUDA_SUCCESS)
#define EXPECT_CONTAINS(text, part)                                            \
  EXPECT_PRED_FORMAT2(testing::IsSubstring, part, text)

namespace gpusim::test {

using Words = std::vector<uint32_t>;
using Variables = std::map<std::string, std::string>;

constexpr uint32_t poisonWord = 0xa5a5a5a5;

/// PTX with the directives that it must start with.
std::string unit(const std::string &text);

/// A unit with `declarations`, and a kernel `test` that runs `body`.
///
/// The body has the pointer `out`, the thread's index `t`, the block's index
/// `b`, and `mine`, which points to word `t` of `out`. Its scratch registers
/// are `p`, `q`, and six each of `h0`, `r0` and `d0`, of 16, 32 and 64 bits.
std::string kernel(const std::string &body,
                   const std::string &declarations = "");

struct Shape {
  unsigned blocks = 1;
  unsigned threads = 1;
  unsigned sharedBytes = 0;
  CUstream stream = nullptr;
};

/// Gives each test a fresh context, and a zeroed buffer in it.
class Simulator : public testing::Test {
protected:
  static constexpr size_t bufferWords = 1024;

  void SetUp() override { restart(); }
  void TearDown() override;

  /// Starts again, with these environment variables and no others of ours.
  void restart(const Variables &variables = {});
  /// Destroys the context, and returns what cuInit makes of the variables.
  CUresult configure(const Variables &variables);

  CUfunction load(const std::string &image);
  /// Passes `buffer` to the kernel, and does not wait.
  CUresult launch(CUfunction function, const Shape &shape = {});
  /// Loads, launches and waits.
  CUresult run(const std::string &image, const Shape &shape = {});
  /// The first words of the buffer, after a run that must succeed.
  Words results(const std::string &image, size_t count,
                const Shape &shape = {});
  Words read(size_t count);
  /// Makes `buffer` zeroed host-mapped memory, and returns it.
  volatile uint32_t *useHostBuffer();

  /// Expects `call` to fail so, and to print all of `parts`.
  void expectFailure(CUresult expected, const std::vector<std::string> &parts,
                     const std::function<CUresult()> &call);
  void expectFault(CUresult expected, const std::vector<std::string> &parts,
                   const std::string &image, const Shape &shape = {});

  /// A path in a directory that lasts as long as the test.
  std::string scratchFile(const std::string &name);

  CUcontext context = nullptr;
  CUmodule module = nullptr;
  CUdeviceptr buffer = 0;

private:
  std::filesystem::path scratch;
};

/// For tests that need NVIDIA's tools, which are skipped without them.
class WithToolkit : public Simulator {
protected:
  void SetUp() override;

  /// Runs a tool that must succeed, and returns the file that it writes.
  std::string runTool(const std::string &command, const std::string &output);
  std::string assemble(const std::string &ptx, const std::string &options,
                       const std::string &output = "test.cubin");
};

std::string readFile(const std::string &path);
/// The value of one key in a file of counters.
uint64_t readCounter(const std::string &path, const std::string &name);

} // namespace gpusim::test
