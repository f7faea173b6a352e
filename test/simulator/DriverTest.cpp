// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Contexts, memory, and the properties of kernels.
#include "Harness.h"

#include <numeric>

namespace gpusim::test {
namespace {

using Driver = Simulator;

TEST_F(Driver, FreshMemoryIsPoison) {
  EXPECT_OK(cuMemAlloc_v2(&buffer, 12));
  EXPECT_EQ(results(kernel(R"(
    .shared .b32 s; .local .b32 l;
    ld.shared.u32 r0, [s]; st.u32 [out], r0;
    ld.local.u32 r0, [l]; st.u32 [out+4], r0;)"),
                    3),
            Words(3, poisonWord));
}

TEST_F(Driver, AllocationsLargerThanTheHostsMemoryAreLazy) {
  constexpr size_t size = size_t{39} << 30;
  EXPECT_OK(cuMemAlloc_v2(&buffer, size));
  buffer += size - 8;
  EXPECT_EQ(results(kernel("st.u32 [out], 1;"), 2), (Words{1, poisonWord}));
}

TEST_F(Driver, MemoryRunsOutAndComesBack) {
  restart({{"GPUSIM_MEMORY", "1M"}});
  size_t free = 0;
  size_t total = 0;
  EXPECT_OK(cuMemGetInfo_v2(&free, &total));
  EXPECT_EQ(total, 1U << 20);
  EXPECT_EQ(free, total - 4 * bufferWords);

  CUdeviceptr address = 0;
  EXPECT_EQ(cuMemAlloc_v2(&address, free + 1), CUDA_ERROR_OUT_OF_MEMORY);
  EXPECT_OK(cuMemFree_v2(buffer));
  EXPECT_OK(cuMemAlloc_v2(&address, total));
  EXPECT_EQ(address % 256, 0U);
}

TEST_F(Driver, CopiesAndFillsStayInsideAllocations) {
  Words words(bufferWords + 1);
  expectFailure(CUDA_ERROR_INVALID_VALUE, {"4096-byte allocation"}, [&] {
    return cuMemcpyHtoD_v2(buffer, words.data(), 4 * words.size());
  });
  expectFailure(CUDA_ERROR_INVALID_VALUE, {"4096-byte allocation"},
                [&] { return cuMemsetD32_v2(buffer + 4, 0, bufferWords); });
  expectFailure(CUDA_ERROR_INVALID_VALUE, {"cannot free"},
                [&] { return cuMemFree_v2(buffer + 4); });
}

TEST_F(Driver, CopiesAndFills) {
  EXPECT_OK(cuMemsetD2D16Async(buffer, 8, 0x1234, 1, 2, nullptr));
  EXPECT_OK(cuMemsetD8_v2(buffer + 5, 0xff, 2));
  EXPECT_OK(cuMemcpyDtoD_v2(buffer + 12, buffer + 4, 4));
  EXPECT_EQ(read(4), (Words{0x1234, 0xffff00, 0x1234, 0xffff00}));

  CUdeviceptr base = 0;
  size_t size = 0;
  EXPECT_OK(cuMemGetAddressRange_v2(&base, &size, buffer + 100));
  EXPECT_EQ(std::pair(base, size), std::pair(buffer, 4 * bufferWords));
}

TEST_F(Driver, CopiesRectanglesAndBoxes) {
  Words host(24);
  std::iota(host.begin(), host.end(), 0);
  // Two columns of two rows of four, into rows of three.
  CUDA_MEMCPY2D flat = {
      {4, 1, CU_MEMORYTYPE_HOST, host.data(), 0, nullptr, 16},
      {0, 0, CU_MEMORYTYPE_DEVICE, nullptr, buffer, nullptr, 12},
      8,
      2};
  EXPECT_OK(cuMemcpy2D_v2(&flat));
  EXPECT_EQ(read(6), (Words{5, 6, 0, 9, 10, 0}));

  flat.from = flat.to;
  flat.to.y = 2;
  EXPECT_EQ(cuMemcpy2D_v2(&flat), CUDA_ERROR_INVALID_VALUE);
  EXPECT_OK(cuMemcpy2DUnaligned_v2(&flat));
  EXPECT_EQ(read(11), (Words{5, 6, 0, 9, 10, 0, 5, 6, 0, 9, 10}));
  flat.to.xInBytes = 8;
  EXPECT_EQ(cuMemcpy2DUnaligned_v2(&flat), CUDA_ERROR_INVALID_VALUE);

  // The last column of the last two rows, from each of two layers of three.
  CUDA_MEMCPY3D box = {{12, 1, 0, 0, CU_MEMORYTYPE_HOST, host.data(), 0,
                        nullptr, nullptr, 16, 3},
                       {0, 0, 0, 0, CU_MEMORYTYPE_DEVICE, nullptr, buffer,
                        nullptr, nullptr, 4, 2},
                       4,
                       2,
                       2};
  EXPECT_OK(cuMemcpy3D_v2(&box));
  EXPECT_EQ(read(4), (Words{7, 11, 19, 23}));
  box.from.xInBytes = 0;
  box.to.height = bufferWords;
  expectFailure(CUDA_ERROR_INVALID_VALUE, {"4096-byte allocation"},
                [&] { return cuMemcpy3D_v2(&box); });
  EXPECT_EQ(read(2), (Words{7, 11}));
}

TEST_F(Driver, TellsWhatAPointerIs) {
  auto typeOf = [](CUdeviceptr address) {
    int type = 0;
    return cuPointerGetAttribute(&type, CU_POINTER_ATTRIBUTE_MEMORY_TYPE,
                                 address) == CUDA_SUCCESS
               ? type
               : -1;
  };
  void *pinned = nullptr;
  EXPECT_OK(cuMemAllocHost_v2(&pinned, 8));
  EXPECT_EQ(typeOf(buffer + 40), CU_MEMORYTYPE_DEVICE);
  EXPECT_EQ(typeOf(reinterpret_cast<CUdeviceptr>(pinned)), CU_MEMORYTYPE_HOST);
  EXPECT_EQ(typeOf(reinterpret_cast<CUdeviceptr>(&pinned)), -1);
  EXPECT_EQ(cuPointerGetAttribute(static_cast<void *>(&pinned),
                                  CU_POINTER_ATTRIBUTE_HOST_POINTER, buffer),
            CUDA_ERROR_INVALID_VALUE);
}

TEST_F(Driver, ManagedMemoryTakesAtomics) {
  EXPECT_OK(cuMemAllocManaged(&buffer, 4, 1));
  uint32_t &count = *reinterpret_cast<uint32_t *>(buffer) = 0;
  EXPECT_OK(run(kernel("red.add.u32 [out], 1;"), {2, 50}));
  EXPECT_EQ(count, 100U);
}

TEST_F(Driver, ManagedMemoryTakesOnlyThePagesThatKernelsUse) {
  auto freeBytes = [] {
    size_t bytes = 0;
    EXPECT_OK(cuMemGetInfo_v2(&bytes, nullptr));
    return bytes;
  };
  size_t before = freeBytes();
  EXPECT_OK(cuMemAllocManaged(&buffer, 1 << 30, 1));
  EXPECT_EQ(freeBytes(), before);
  auto *words = reinterpret_cast<uint32_t *>(buffer);
  EXPECT_EQ(words[100'000'000], 0xa5a5a5a5);
  EXPECT_OK(run(kernel("st.u32 [out+8], 1; st.u32 [out+400000000], 2;")));
  EXPECT_EQ(words[100'000'000], 2U);
  EXPECT_EQ(before - freeBytes(), 4U << 20);
  EXPECT_OK(cuMemFree_v2(buffer));
  EXPECT_EQ(freeBytes(), before);
}

TEST_F(Driver, ContextsStackAndHaveDistinctIds) {
  CUcontext primary = nullptr;
  CUcontext current = nullptr;
  EXPECT_OK(cuDevicePrimaryCtxRetain(&primary, 0));
  EXPECT_OK(cuCtxPushCurrent_v2(primary));
  EXPECT_OK(cuStreamGetCtx(nullptr, &current));
  EXPECT_EQ(current, primary);

  unsigned long long first = 0;
  unsigned long long second = 0;
  EXPECT_OK(cuCtxGetId(context, &first));
  EXPECT_OK(cuCtxGetId(nullptr, &second));
  EXPECT_NE(first, second);

  EXPECT_OK(cuDevicePrimaryCtxRelease_v2(0));
  EXPECT_EQ(cuCtxSynchronize(), CUDA_ERROR_CONTEXT_IS_DESTROYED);
  EXPECT_OK(cuCtxPopCurrent_v2(nullptr));
  EXPECT_OK(cuCtxGetCurrent(&current));
  EXPECT_EQ(current, context);
}

TEST_F(Driver, DescribesKernels) {
  CUfunction function = load(unit(R"(
    .shared .b8 unused[40000];
    .shared .b8 used[30000];
    .func f() { st.shared.u8 [used], 0; }
    .entry test(.param .u8 a, .param .align 16 .b8 b[20]) .maxntid 256 {
      call f;
    })"));
  size_t offset = 0;
  size_t size = 0;
  EXPECT_OK(cuFuncGetParamInfo(function, 1, &offset, &size));
  EXPECT_EQ(std::pair(offset, size), std::pair(size_t{16}, size_t{20}));
  EXPECT_EQ(cuFuncGetParamInfo(function, 2, &offset, &size),
            CUDA_ERROR_INVALID_VALUE);

  const char *name = nullptr;
  CUmodule owner = nullptr;
  EXPECT_OK(cuFuncGetName(&name, function));
  EXPECT_OK(cuFuncGetModule(&owner, function));
  EXPECT_STREQ(name, "test");
  EXPECT_EQ(owner, module);

  int value = 0;
  EXPECT_OK(cuFuncGetAttribute(&value, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK,
                               function));
  EXPECT_EQ(value, 256);
  EXPECT_OK(
      cuOccupancyMaxActiveBlocksPerMultiprocessor(&value, function, 64, 0));
  EXPECT_EQ(value, (164 << 10) / 30000);
}

TEST_F(Driver, RefusesLaunchesThatDoNotFit) {
  CUfunction function = load(kernel(""));
  for (Shape shape : {Shape{0, 1}, Shape{1, 1025}, Shape{1, 1, 49 << 10}})
    expectFailure(CUDA_ERROR_INVALID_VALUE, {"cannot launch test"},
                  [&] { return launch(function, shape); });
  EXPECT_OK(cuFuncSetAttribute(
      function, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, 49 << 10));
  EXPECT_OK(launch(function, {1, 1, 49 << 10}));

  int blocks = 0;
  int threads = 0;
  EXPECT_OK(cuOccupancyMaxPotentialBlockSize(&blocks, &threads, function,
                                             nullptr, 0, 0));
  EXPECT_EQ(blocks * threads, 108 * 2048);
  void *parameters[] = {&buffer};
  EXPECT_EQ(cuLaunchCooperativeKernel(function, blocks + 1, 1, 1, threads, 1, 1,
                                      0, nullptr, parameters),
            CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE);
}

TEST_F(Driver, NamesErrors) {
  const char *text = nullptr;
  EXPECT_OK(cuGetErrorName(CUDA_ERROR_ASSERT, &text));
  EXPECT_STREQ(text, "CUDA_ERROR_ASSERT");
  EXPECT_EQ(cuGetErrorString(static_cast<CUresult>(12345), &text),
            CUDA_ERROR_INVALID_VALUE);
}

} // namespace
} // namespace gpusim::test
