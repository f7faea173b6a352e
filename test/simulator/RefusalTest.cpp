// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// What the simulator refuses to let a kernel do.
#include "Harness.h"

namespace gpusim::test {
namespace {

using Refusals = Simulator;

TEST_F(Refusals, NamesTheInstructionAndThread) {
  expectFault(CUDA_ERROR_ILLEGAL_INSTRUCTION,
              {"unknown instruction", "'@p frobnicate.b32 r0, r1'",
               "kernel test", "block (2,0,0)", "thread (37,0,0)"},
              kernel("setp.eq.u32 p, t, 37; setp.eq.and.u32 p, b, 2, p;"
                     "@p frobnicate.b32 r0, r1;"),
              {3, 64});
}

TEST_F(Refusals, MalformedInstructions) {
  for (const char *code :
       {"add.oddly.u32 r0, r1, r2", "add.u32 r0, r1", "add.u32 r0, r1, r2, r3",
        "add.u64 d0, r1, r2", "add.u32 r6, r1, r2", "bra nowhere",
        "cvt.s32.f32 r0, r1", "mov.u32 r0, %tid.w"})
    expectFault(CUDA_ERROR_ILLEGAL_INSTRUCTION, {"unknown instruction", code},
                kernel(std::string(code) + ";"));
}

TEST_F(Refusals, AccessOutsideAnAllocation) {
  expectFault(CUDA_ERROR_ILLEGAL_ADDRESS,
              {"outside an allocation", "offset 4096 of the 4096-byte",
               "'st.u32 [mine+4000], t'", "thread (24,0,0)"},
              kernel("st.u32 [mine+4000], t;"), {1, 32});
  expectFault(CUDA_ERROR_ILLEGAL_ADDRESS, {"4 bytes before"},
              kernel("ld.u32 r0, [out+-4];"));
  expectFault(CUDA_ERROR_ILLEGAL_ADDRESS, {"offset 8 of the 12-byte"},
              kernel("ld.u64 d0, [g+8];", ".global .align 8 .b8 g[12];"));
  expectFault(CUDA_ERROR_ILLEGAL_ADDRESS, {"null pointer"},
              kernel("ld.u32 r0, [8];"));
}

TEST_F(Refusals, FreedMemory) {
  EXPECT_OK(cuMemFree_v2(buffer));
  expectFault(CUDA_ERROR_ILLEGAL_ADDRESS, {"freed"},
              kernel("st.u32 [out], 1;"));
}

TEST_F(Refusals, UninitializedPointer) {
  expectFault(CUDA_ERROR_ILLEGAL_ADDRESS, {"never initialized"},
              kernel(".shared .b64 s; ld.shared.b64 d0, [s]; st.u8 [d0], 1;"));
}

TEST_F(Refusals, HostPointerUnlessRegistered) {
  uint32_t word = 0;
  buffer = reinterpret_cast<CUdeviceptr>(&word);
  EXPECT_OK(cuMemHostRegister_v2(&word, sizeof word, 0));
  EXPECT_OK(run(kernel("st.u32 [out], 1;")));
  EXPECT_OK(cuMemHostUnregister(&word));
  expectFault(CUDA_ERROR_ILLEGAL_ADDRESS, {"host pointer that was not mapped"},
              kernel("st.u32 [out], 2;"));
  EXPECT_EQ(word, 1U);
}

TEST_F(Refusals, MemoryOfAnotherDevice) {
  restart({{"GPUSIM_DEVICES", "sm_80,sm_80"}});
  CUcontext other = nullptr;
  EXPECT_OK(cuCtxCreate_v2(&other, 0, 1));
  expectFailure(CUDA_ERROR_ILLEGAL_ADDRESS, {"another device"},
                [&] { return run(kernel("st.u32 [out], 1;")); });
  EXPECT_OK(cuCtxDestroy_v2(other));
}

TEST_F(Refusals, AnotherThreadsLocalMemory) {
  std::string publish = R"(
    .local .b32 l;
    cvta.local.u64 d0, l;
    setp.eq.u32 p, t, 0;
    @p st.u64 [out], d0;
    bar.sync 0;
    ld.u64 d1, [out];
  )";
  for (const char *use :
       {"ld.u32 r0, [d1];", "cvta.to.local.u64 d1, d1; ld.local.u32 r0, [d1];"})
    expectFault(CUDA_ERROR_ILLEGAL_ADDRESS,
                {"another thread's local memory", "thread (1,0,0)"},
                kernel(publish + use), {1, 2});
}

TEST_F(Refusals, AnotherBlocksSharedMemory) {
  expectFault(CUDA_ERROR_ILLEGAL_ADDRESS, {"another block's shared memory"},
              kernel(R"(
    .shared .b32 s;
    cvta.shared.u64 d0, s;
    atom.exch.b64 d1, [out], d0;
    setp.ne.u64 p, d1, 0;
    @p ld.u32 r0, [d1];)"),
              {2, 1});
}

TEST_F(Refusals, BeyondLocalOrSharedMemory) {
  for (const char *access : {"st.local.b32 [l+8], 0;", "ld.b32 r0, [l+-4];"})
    expectFault(CUDA_ERROR_ILLEGAL_ADDRESS,
                {"beyond the thread's local memory"},
                kernel(std::string(".local .b32 l[2];") + access));
  expectFault(CUDA_ERROR_ILLEGAL_ADDRESS, {"beyond the block's shared memory"},
              kernel("st.shared.b32 [s+64], 0;", ".extern .shared .b32 s[];"),
              {1, 1, 64});
}

TEST_F(Refusals, WrongStateSpace) {
  expectFault(CUDA_ERROR_INVALID_ADDRESS_SPACE, {"shared memory"},
              kernel(".shared .b32 s; cvta.shared.u64 d0, s;"
                     "ld.global.u32 r0, [d0];"));
  expectFault(
      CUDA_ERROR_ILLEGAL_ADDRESS, {"read-only"},
      kernel("cvta.const.u64 d0, c; st.u32 [d0], 1;", ".const .b32 c;"));
}

TEST_F(Refusals, MisalignedAccess) {
  for (const char *code :
       {"ld.u32 r0, [out+2];", "st.v2.u64 [out+8], {d0, d1};",
        "atom.add.u64 d0, [out+4], 1;",
        ".local .b64 l[2]; st.local.b64 [l+4], 0;",
        ".shared .b32 s[2]; ld.shared.b16 h0, [s+1];"})
    expectFault(CUDA_ERROR_MISALIGNED_ADDRESS, {"misaligned"}, kernel(code));
}

TEST_F(Refusals, AtomicOnLocalMemory) {
  expectFault(CUDA_ERROR_INVALID_ADDRESS_SPACE, {"atomic", "local memory"},
              kernel(".local .b32 l; cvta.local.u64 d0, l;"
                     "atom.add.u32 r0, [d0], 1;"));
}

TEST_F(Refusals, AtomicOnHostMappedMemory) {
  useHostBuffer();
  expectFault(CUDA_ERROR_INVALID_ADDRESS_SPACE, {"atomic", "host-mapped"},
              kernel("atom.sys.add.u32 r0, [out], 1;"));
}

TEST_F(Refusals, DeadlockAtBarriers) {
  expectFault(CUDA_ERROR_LAUNCH_TIMEOUT,
              {"deadlock", "'bar.sync r0'", "thread (0,0,0)"},
              kernel("shr.u32 r0, t, 5; bar.sync r0;"), {1, 64});
  expectFault(CUDA_ERROR_LAUNCH_TIMEOUT,
              {"deadlock", "barrier 0 has 2 of 3 warps", "warp 1 is at"},
              kernel("bar.sync 0, 96;"), {1, 64});
}

TEST_F(Refusals, DeadlockWithinAWarp) {
  expectFault(
      CUDA_ERROR_LAUNCH_TIMEOUT, {"deadlock"},
      kernel("setp.eq.u32 p, t, 0; @p bar.warp.sync -1; barrier.sync 0;"),
      {1, 32});
}

TEST_F(Refusals, WaitingForABlockThatCannotBeResident) {
  std::string gridBarrier = kernel(R"(
    setp.ne.u32 p, t, 0;
    @p exit;
    mov.u32 r1, %nctaid.x;
    red.add.u32 [out], 1;
  wait:
    ld.volatile.u32 r0, [out];
    setp.lt.u32 p, r0, r1;
    @p bra wait;)");
  restart({{"GPUSIM_MULTIPROCESSORS", "1"}});
  EXPECT_EQ(results(gridBarrier, 1, {2, 1024}), Words{2});
  restart({{"GPUSIM_MULTIPROCESSORS", "1"}});
  expectFault(CUDA_ERROR_LAUNCH_TIMEOUT, {"deadlock", "polls"}, gridBarrier,
              {3, 1024});
}

TEST_F(Refusals, InvalidBarriersAndMasks) {
  constexpr CUresult illegal = CUDA_ERROR_ILLEGAL_INSTRUCTION;
  expectFault(illegal, {"no barrier 16"}, kernel("bar.sync 16;"));
  expectFault(illegal, {"33 threads"}, kernel("bar.sync 0, 33;"), {1, 64});
  expectFault(illegal, {"member mask", "thread (1,0,0)"},
              kernel("bar.warp.sync 1;"), {1, 2});
}

TEST_F(Refusals, InvalidCallsAndBranches) {
  std::string prototype = "proto: .callprototype _ ();";
  expectFault(CUDA_ERROR_INVALID_PC, {"not a function"},
              kernel(prototype + "call out, proto;"));
  expectFault(CUDA_ERROR_INVALID_PC, {"does not match", "takesOne"},
              kernel(prototype + "mov.u64 d0, takesOne; call d0, proto;",
                     ".func takesOne(.param .b32 x) { ret; }"));
  expectFault(CUDA_ERROR_INVALID_PC, {"index 1 is out of range"},
              kernel("list: .branchtargets end; brx.idx 1, list; end:"));
}

TEST_F(Refusals, TrapStopsEveryWarpAndTheContext) {
  volatile uint32_t *host = useHostBuffer();
  CUfunction function = load(kernel(R"(
    setp.ne.u32 p, t, 0;
  forever:
    @p bra forever;
    st.u32 [out], 7;
    trap;)"));
  EXPECT_OK(launch(function, {1, 256}));
  constexpr CUresult failed = CUDA_ERROR_LAUNCH_FAILED;
  EXPECT_EQ(cuCtxSynchronize(), failed);

  CUdeviceptr address = 0;
  EXPECT_EQ(cuMemAlloc_v2(&address, 4), failed);
  EXPECT_EQ(cuMemsetD8_v2(buffer, 0, 4), failed);
  EXPECT_EQ(cuStreamQuery(nullptr), failed);
  EXPECT_EQ(launch(function), failed);
  EXPECT_EQ(cuModuleGetFunction(&function, module, "test"), failed);
  EXPECT_EQ(host[0], 7U);
}

class Arguments : public Simulator {
protected:
  /// Launches a kernel that takes 12 bytes, and stores the last four.
  CUresult launchWith(size_t size) {
    CUfunction function = load(unit(R"(
      .visible .entry test(.param .u64 out, .param .u32 value) {
        .reg .b64 d; .reg .b32 r;
        ld.param.u64 d, [out]; ld.param.u32 r, [value]; st.u32 [d], r;
      })"));
    uint64_t bytes[] = {buffer, 5, 0};
    void *extra[] = {
        reinterpret_cast<void *>(CU_LAUNCH_PARAM_BUFFER_POINTER), bytes,
        reinterpret_cast<void *>(CU_LAUNCH_PARAM_BUFFER_SIZE), &size, nullptr};
    return cuLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, nullptr, nullptr,
                          extra);
  }
};

TEST_F(Arguments, MustBeAsManyBytesAsTheKernelTakes) {
  expectFailure(CUDA_ERROR_INVALID_VALUE, {"too few", "takes 12", "gives 8"},
                [&] { return launchWith(8); });
  expectFailure(CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES, {"too many", "gives 16"},
                [&] { return launchWith(16); });
  EXPECT_EQ(read(1), Words{0});
  EXPECT_OK(launchWith(12));
  EXPECT_EQ(read(1), Words{5});
}

TEST_F(Arguments, ArePoisonIfMissingAndUnchecked) {
  restart({{"GPUSIM_CHECK_ARGUMENTS", "0"}});
  EXPECT_OK(launchWith(8));
  EXPECT_EQ(read(1), Words{poisonWord});
  EXPECT_OK(launchWith(24));
  EXPECT_EQ(read(1), Words{5});
}

} // namespace
} // namespace gpusim::test
