// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "Harness.h"

#include <cstdlib>
#include <cstring>
#include <fstream>
#include <sstream>

namespace gpusim::test {

std::string unit(const std::string &text) {
  return ".version 7.8\n.target sm_80\n.address_size 64\n" + text + "\n";
}

std::string kernel(const std::string &body, const std::string &declarations) {
  return unit(declarations + R"(
.visible .entry test(.param .u64 argument) {
  .reg .pred p, q;
  .reg .b16 h<6>;
  .reg .b32 t, b, r<6>;
  .reg .b64 out, mine, d<6>;
  ld.param.u64 out, [argument];
  mov.u32 t, %tid.x;
  mov.u32 b, %ctaid.x;
  mad.wide.u32 mine, t, 4, out;
)" + body + "\n}");
}

CUresult Simulator::configure(const Variables &variables) {
  if (context) {
    EXPECT_OK(cuCtxDestroy_v2(context));
    context = nullptr;
  }
  for (std::string name : {"DEVICES", "SEED", "MULTIPROCESSORS", "MEMORY",
                           "CHECK_ARGUMENTS", "STATS", "WEAK_MEMORY"})
    unsetenv(name.insert(0, "GPUSIM_").c_str());
  for (const auto &[name, value] : variables)
    setenv(name.c_str(), value.c_str(), 1);
  return cuInit(0);
}

void Simulator::restart(const Variables &variables) {
  EXPECT_OK(configure(variables));
  EXPECT_OK(cuCtxCreate_v2(&context, 0, 0));
  EXPECT_OK(cuMemAlloc_v2(&buffer, 4 * bufferWords));
  EXPECT_OK(cuMemsetD32_v2(buffer, 0, bufferWords));
  EXPECT_OK(cuCtxSynchronize());
}

void Simulator::TearDown() {
  EXPECT_OK(configure({}));
  if (!scratch.empty())
    std::filesystem::remove_all(scratch);
}

CUfunction Simulator::load(const std::string &image) {
  CUfunction function = nullptr;
  EXPECT_OK(cuModuleLoadData(&module, image.c_str()));
  EXPECT_OK(cuModuleGetFunction(&function, module, "test"));
  return function;
}

CUresult Simulator::launch(CUfunction function, const Shape &shape) {
  void *parameters[] = {&buffer};
  return cuLaunchKernel(function, shape.blocks, 1, 1, shape.threads, 1, 1,
                        shape.sharedBytes, shape.stream, parameters, nullptr);
}

CUresult Simulator::run(const std::string &image, const Shape &shape) {
  CUresult result = launch(load(image), shape);
  return result == CUDA_SUCCESS ? cuCtxSynchronize() : result;
}

Words Simulator::results(const std::string &image, size_t count,
                         const Shape &shape) {
  EXPECT_OK(run(image, shape));
  return read(count);
}

Words Simulator::read(size_t count) {
  Words words(count);
  EXPECT_OK(cuMemcpyDtoH_v2(words.data(), buffer, 4 * count));
  return words;
}

volatile uint32_t *Simulator::useHostBuffer() {
  void *pointer = nullptr;
  EXPECT_OK(cuMemHostAlloc(&pointer, 4 * bufferWords, 0));
  EXPECT_OK(cuMemHostGetDevicePointer_v2(&buffer, pointer, 0));
  return static_cast<uint32_t *>(std::memset(pointer, 0, 4 * bufferWords));
}

void Simulator::expectFailure(CUresult expected,
                              const std::vector<std::string> &parts,
                              const std::function<CUresult()> &call) {
  testing::internal::CaptureStderr();
  CUresult result = call();
  std::string message = testing::internal::GetCapturedStderr();
  EXPECT_EQ(result, expected) << message;
  for (const std::string &part : parts)
    EXPECT_CONTAINS(message, part);
  // Users search for these words, so no other message may have them.
  EXPECT_EQ(message.find("stack overflow") != std::string::npos,
            expected == CUDA_ERROR_HARDWARE_STACK_ERROR);
}

void Simulator::expectFault(CUresult expected,
                            const std::vector<std::string> &parts,
                            const std::string &image, const Shape &shape) {
  expectFailure(expected, parts, [&] { return run(image, shape); });
  restart();
}

std::string Simulator::scratchFile(const std::string &name) {
  if (scratch.empty()) {
    std::string pattern = testing::TempDir() + "gpusim-XXXXXX";
    EXPECT_NE(mkdtemp(pattern.data()), nullptr);
    scratch = pattern;
  }
  return scratch / name;
}

void WithToolkit::SetUp() {
  if (std::string(CUDA_ROOT).empty())
    GTEST_SKIP() << "needs a CUDA toolkit";
  Simulator::SetUp();
}

std::string WithToolkit::runTool(const std::string &command,
                                 const std::string &output) {
  std::string line = "cd '" + scratchFile("") + "' && '" CUDA_ROOT "/bin'/";
  EXPECT_EQ(std::system((line + command).c_str()), 0) << command;
  return readFile(scratchFile(output));
}

std::string WithToolkit::assemble(const std::string &ptx,
                                  const std::string &options,
                                  const std::string &output) {
  std::ofstream(scratchFile("input.ptx")) << ptx;
  std::string target = ptx.substr(ptx.find("sm_"), 5);
  return runTool("ptxas -w -arch=" + target + " input.ptx -o " + output + " " +
                     options,
                 output);
}

std::string readFile(const std::string &path) {
  std::ostringstream contents;
  contents << std::ifstream(path, std::ios::binary).rdbuf();
  return contents.str();
}

uint64_t readCounter(const std::string &path, const std::string &name) {
  std::string json = readFile(path);
  std::string key = '"' + name + "\": ";
  size_t at = json.find(key);
  EXPECT_NE(at, std::string::npos) << name << " is not in " << json;
  return at == std::string::npos ? 0
                                 : std::stoull(json.substr(at + key.size()));
}

} // namespace gpusim::test
