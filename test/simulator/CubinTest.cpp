// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Images that NVIDIA's tools made.
#include "Harness.h"

namespace gpusim::test {
namespace {

using Cubins = WithToolkit;

const std::string storesSeven = kernel("st.u32 [out], 7;");

const std::string countDown = R"(
.visible .func (.reg .b32 depth) countDown(.reg .b32 n) {
  .reg .pred p; .reg .b32 r;
  mov.b32 depth, 0;
  setp.eq.u32 p, n, 0;
  @p ret;
  sub.u32 r, n, 1;
  call (r), countDown, (r);
  mad.lo.u32 depth, r, r, n;
  ret;
})";

TEST_F(Cubins, RunFromTheirPtx) {
  for (const char *option : {"-lineinfo", "-g"}) {
    restart();
    EXPECT_EQ(results(assemble(storesSeven, option), 1), Words{7});
  }
}

TEST_F(Cubins, NeedPtxAndTheRightArchitecture) {
  auto expectRefusal = [&](CUresult expected, const char *part,
                           const std::string &cubin) {
    expectFailure(expected, {part},
                  [&] { return cuModuleLoadData(&module, cubin.data()); });
  };
  expectRefusal(CUDA_ERROR_INVALID_IMAGE, "-lineinfo",
                assemble(storesSeven, ""));
  restart({{"GPUSIM_DEVICES", "sm_90"}});
  expectRefusal(CUDA_ERROR_NO_BINARY_FOR_GPU, "does not run on sm_90",
                assemble(storesSeven, "-lineinfo"));
}

TEST_F(Cubins, LinkedFromSeveralObjects) {
  assemble(kernel("call (r0), countDown, (3); st.u32 [out], r0;",
                  ".extern .func (.reg .b32 d) countDown(.reg .b32 n);"),
           "-c -lineinfo", "a.cubin");
  assemble(unit(countDown), "-c -lineinfo", "b.cubin");
  EXPECT_EQ(results(runTool("nvlink -w -arch=sm_80 a.cubin b.cubin -o c.cubin",
                            "c.cubin"),
                    1),
            Words{12});
}

TEST_F(Cubins, GiveTheFrameSizes) {
  // ptxas needs far less than the 128 bytes a call that are assumed without it.
  std::string ptx =
      kernel("ld.u32 r0, [out]; call (r0), countDown, (r0); st.u32 [out], r0;",
             countDown);
  std::string cubin = assemble(ptx, "-lineinfo");
  EXPECT_OK(cuMemsetD32_v2(buffer, 12, 1));
  EXPECT_OK(run(cubin));
  EXPECT_OK(cuMemsetD32_v2(buffer, 12, 1));
  expectFault(CUDA_ERROR_HARDWARE_STACK_ERROR, {"countDown"}, ptx);
  EXPECT_OK(cuMemsetD32_v2(buffer, 500, 1));
  expectFault(CUDA_ERROR_HARDWARE_STACK_ERROR, {"countDown"}, cubin);
}

TEST_F(Cubins, HaveThePaddingOfAlignedLocalsInTheirFrames) {
  assemble(kernel("ld.u32 r0, [out]; call dive, (r0);", R"(
.func dive(.reg .b32 n) {
  .local .align 256 .b8 bytes[256]; .reg .b64 at; .reg .pred p; .reg .b32 r;
  cvta.local.u64 at, bytes;
  mad.wide.u32 at, n, 1, at;
  st.volatile.b8 [at], n;
  setp.ne.u32 p, n, 0;
  sub.u32 r, n, 1;
  @p call dive, (r);
  st.volatile.b8 [at], n;
  ret;
})"),
           "-c -lineinfo -v 2> report.txt", "a.cubin");
  std::string cubin =
      runTool("nvlink -w -arch=sm_80 a.cubin -o b.cubin", "b.cubin");
  std::string report = readFile(scratchFile("report.txt"));
  const std::string heading = "Function properties for dive";
  size_t frame =
      std::stoul(report.substr(report.find(heading) + heading.size()));
  EXPECT_GE(frame, 256 + 248);

  EXPECT_OK(cuCtxSetLimit(CU_LIMIT_STACK_SIZE, 8 * frame));
  EXPECT_OK(cuMemsetD32_v2(buffer, 7, 1));
  EXPECT_OK(run(cubin));
  EXPECT_OK(cuMemsetD32_v2(buffer, 8, 1));
  expectFault(CUDA_ERROR_HARDWARE_STACK_ERROR, {"dive"}, cubin);
}

TEST_F(Cubins, HaveOnlyTheLimitBesideACycleThatNeverRuns) {
  std::string wide = R"(
.func wide(.reg .b32 n) {
  .local .b32 frame[500]; .reg .b64 at;
  cvta.local.u64 at, frame;
  mad.wide.u32 at, n, 4, at;
  st.volatile.b32 [at], n;
  ret;
})";
  std::string body = "ld.u32 r0, [out]; call wide, (r0); setp.ne.u32 p, r0, 0;";
  std::string cyclic =
      kernel(body + "@p call (r0), countDown, (r0); st.u32 [out], r0;",
             wide + countDown);
  EXPECT_OK(run(assemble(kernel(body, wide + countDown), "-lineinfo")));
  expectFault(CUDA_ERROR_HARDWARE_STACK_ERROR, {"limit is 1024"}, cyclic);
  expectFault(CUDA_ERROR_HARDWARE_STACK_ERROR, {"limit is 1024"},
              assemble(cyclic, "-lineinfo"));
  assemble(cyclic, "-c -lineinfo", "a.cubin");
  expectFault(CUDA_ERROR_HARDWARE_STACK_ERROR, {"limit is 1024"},
              runTool("nvlink -w -arch=sm_80 a.cubin -o b.cubin", "b.cubin"));
}

TEST_F(Cubins, PlaceParametersAsPtxasDoes) {
  std::string ptx =
      unit(".visible .entry test(.param .u64 a, .param .align 128 .b8 b[128]) "
           "{ ret; }");
  for (const std::string &image : {ptx, assemble(ptx, "-lineinfo")}) {
    size_t offset = 0;
    EXPECT_OK(cuFuncGetParamInfo(load(image), 1, &offset, nullptr));
    EXPECT_EQ(offset, 32U);
  }
}

TEST_F(Cubins, GiveTheSavesOfACall) {
  std::string cubin = assemble(kernel("ld.u32 r0, [out]; call (r0), countDown, "
                                      "(r0); st.u32 [mine], r0; trap;",
                                      countDown),
                               "-lineinfo");
  auto count = [&](const char *name, unsigned depth) {
    restart({{"GPUSIM_STATS", scratchFile("stats")}});
    EXPECT_OK(cuMemsetD32_v2(buffer, depth, 1));
    expectFault(CUDA_ERROR_LAUNCH_FAILED, {}, cubin, {1, 9});
    return readCounter(scratchFile("stats"), name);
  };
  auto added = [&](const char *name, unsigned depth) {
    uint64_t before = count(name, 0);
    return count(name, depth) - before;
  };
  uint64_t perCall = added("call_save_instructions", 0);
  // At least the return address and `n` are saved and restored.
  EXPECT_GE(perCall, 2 * 3U);
  EXPECT_EQ(added("call_save_instructions", 4), 5 * perCall);
  // Nine lanes of a word reach into a second sector.
  EXPECT_EQ(added("call_save_sectors", 4), 2 * 5 * perCall);
}

TEST_F(Cubins, InFatBinaries) {
  assemble(storesSeven, "");
  std::string command = "fatbinary -64 --create=test.fatbin --compress=false "
                        "--image3=kind=elf,sm=80,file=test.cubin";
  std::string machineCodeOnly = runTool(command, "test.fatbin");
  expectFailure(CUDA_ERROR_NO_BINARY_FOR_GPU, {"no uncompressed PTX"}, [&] {
    return cuModuleLoadFatBinary(&module, machineCodeOnly.data());
  });
  command += " --image3=kind=ptx,sm=80,file=input.ptx";
  EXPECT_EQ(results(runTool(command, "test.fatbin"), 1), Words{7});
}

} // namespace
} // namespace gpusim::test
