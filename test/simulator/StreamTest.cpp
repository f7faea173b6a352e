// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// What waits for what. A kernel that the host holds back makes each order
// observable without a clock.
#include "Harness.h"

#include <atomic>
#include <thread>

namespace gpusim::test {
namespace {

class Streams : public Simulator {
protected:
  void SetUp() override {
    Simulator::SetUp();
    deviceBuffer = buffer;
    host = useHostBuffer();
    held = load(kernel(R"(
    wait:
      ld.volatile.u32 r0, [out];
      setp.eq.u32 p, r0, 0;
      @p bra wait;
      st.u32 [out+4], 1;)"));
    observer = load(kernel("ld.u32 r0, [out+4]; add.u32 r0, r0, 1;"
                           "st.u32 [out+8], r0;"));
  }
  void TearDown() override {
    release();
    Simulator::TearDown();
  }

  CUstream create(unsigned flags) {
    CUstream stream = nullptr;
    EXPECT_OK(cuStreamCreate(&stream, flags));
    return stream;
  }
  void hold(CUstream stream) { EXPECT_OK(launch(held, {.stream = stream})); }
  void release() { host[0] = 1; }
  bool heldHasEnded() { return host[1] != 0; }

  /// Expects work in `stream` to wait for the held kernel.
  void expectToWait(CUstream stream) {
    EXPECT_OK(launch(observer, {.stream = stream}));
    // Anything that could run would have had its turn when this is done.
    CUstream unrelated = create(CU_STREAM_NON_BLOCKING);
    for (int i = 0; i < 3; ++i)
      EXPECT_OK(cuMemsetD8Async(deviceBuffer, 0, 1, unrelated));
    EXPECT_OK(cuStreamSynchronize(unrelated));
    EXPECT_EQ(cuStreamQuery(stream), CUDA_ERROR_NOT_READY);
    release();
    EXPECT_OK(cuStreamSynchronize(stream));
    EXPECT_EQ(host[2], 2U);
  }

  CUdeviceptr deviceBuffer = 0;
  volatile uint32_t *host = nullptr;
  CUfunction held = nullptr;
  CUfunction observer = nullptr;
};

TEST_F(Streams, NullStreamWaitsForBlockingStreams) {
  hold(create(0));
  expectToWait(nullptr);
}

TEST_F(Streams, BlockingStreamsWaitForTheNullStream) {
  hold(nullptr);
  expectToWait(create(0));
}

TEST_F(Streams, NullStreamIgnoresNonBlockingStreams) {
  CUstream stream = create(CU_STREAM_NON_BLOCKING);
  hold(stream);
  EXPECT_OK(launch(observer));
  EXPECT_EQ(read(3), (Words{0, 0, 1}));
  EXPECT_EQ(cuStreamQuery(stream), CUDA_ERROR_NOT_READY);
}

TEST_F(Streams, EventsOrderStreams) {
  CUstream first = create(CU_STREAM_NON_BLOCKING);
  CUstream second = create(CU_STREAM_NON_BLOCKING);
  CUevent event = nullptr;
  EXPECT_OK(cuEventCreate(&event, 0));
  hold(first);
  EXPECT_OK(cuEventRecord(event, first));
  EXPECT_EQ(cuEventQuery(event), CUDA_ERROR_NOT_READY);
  EXPECT_OK(cuStreamWaitEvent(second, event, 0));
  expectToWait(second);
  EXPECT_OK(cuEventQuery(event));
}

TEST_F(Streams, FreeingWaitsForRunningKernels) {
  CUstream stream = create(CU_STREAM_NON_BLOCKING);
  hold(stream);
  std::atomic<bool> started = false;
  std::jthread freeing([&] {
    EXPECT_OK(cuCtxSetCurrent(context));
    started = true;
    EXPECT_OK(cuMemFree_v2(deviceBuffer));
    EXPECT_TRUE(heldHasEnded());
  });
  for (int polls = 0; polls < 100; polls += started)
    EXPECT_OK(cuMemGetAddressRange_v2(nullptr, nullptr, deviceBuffer));
  release();
}

TEST_F(Streams, AsynchronousCopyTakesPageableDataAtOnce) {
  hold(nullptr);
  uint32_t word = 5;
  EXPECT_OK(cuMemcpyHtoDAsync_v2(deviceBuffer, &word, 4, nullptr));
  word = 6;
  release();
  EXPECT_OK(cuMemcpyDtoHAsync_v2(&word, deviceBuffer, 4, nullptr));
  EXPECT_EQ(word, 5U);
}

TEST_F(Streams, HostFunctionMayBlockButNotCallTheDriver) {
  hold(create(CU_STREAM_NON_BLOCKING));
  CUhostFn function = [](void *data) {
    auto *words = static_cast<volatile uint32_t *>(data);
    words[0] = 1;
    while (words[1] == 0)
      std::this_thread::yield();
    words[2] = cuCtxSynchronize();
  };
  EXPECT_OK(cuLaunchHostFunc(nullptr, function, const_cast<uint32_t *>(host)));
  EXPECT_OK(cuStreamSynchronize(nullptr));
  EXPECT_EQ(host[2], CUDA_ERROR_NOT_PERMITTED);
}

TEST_F(Streams, CallbackLearnsOfAFault) {
  CUfunction trap = load(kernel("trap;"));
  CUstream stream = create(0);
  hold(stream);
  EXPECT_OK(launch(trap, {.stream = stream}));
  CUresult seen = CUDA_SUCCESS;
  EXPECT_OK(cuStreamAddCallback(
      stream,
      [](CUstream, CUresult status, void *data) {
        *static_cast<CUresult *>(data) = status;
      },
      &seen, 0));
  release();
  EXPECT_EQ(cuStreamSynchronize(stream), CUDA_ERROR_LAUNCH_FAILED);
  // Destroying the context waits for the callback, and frees the buffer.
  restart();
  host = useHostBuffer();
  EXPECT_EQ(seen, CUDA_ERROR_LAUNCH_FAILED);
}

} // namespace
} // namespace gpusim::test
