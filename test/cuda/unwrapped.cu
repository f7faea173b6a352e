// A prebuilt library's calls are not wrapped. It may reset the device, destroy
// a stream or begin a capture.
//
// RUN: rm -rf %t.d && mkdir %t.d && cd %t.d
// RUN: %cuda-cc -O2 %s -o %t && %passes-on-device %t 2>&1 | count 0
// RUN: %passes-on-device --fs memory --fs-export saved %t 2>&1 | count 0
// RUN: cat round? saved/round? | count 6

#include "check.cuh"

#include <dlfcn.h>

#define UNWRAPPED(name)                                                        \
  reinterpret_cast<decltype(name) *>(dlsym(RTLD_DEFAULT, #name))

template <int Number>
__global__ void needy(int *good, int length) {
  atomicAdd(good, keeps(length, Number));
}

__global__ void save(int round) {
  char name[] = {'r', 'o', 'u', 'n', 'd', static_cast<char>('0' + round), 0};
  FILE *file = fopen(name, "w");
  fputs("saved\n", file);
  fclose(file);
}

// Says where its array is, and waits until the other one has said so too.
__global__ void hold(volatile char *volatile *where, int self, int length) {
  char array[length];
  where[self] = array;
  while (!where[1 - self]) {
  }
}

static void checkReset() {
  for (int round = 0; round < 3; round++) {
    int *good = newCounter();
    needy<1><<<2, 32>>>(good, 5);
    save<<<1, 1>>>(round);
    EXPECT(take(good) == 64);
    EXPECT(UNWRAPPED(cudaDeviceReset)() == cudaSuccess);
  }
}

static void checkStreams() {
  volatile char **where = nullptr;
  EXPECT(cudaMallocHost(&where, 2 * sizeof *where) == cudaSuccess);
  // Twice, so that no launch of the second round allocates.
  for (bool reusesHandle : {false, true}) {
    where[0] = where[1] = nullptr;
    for (int self : {0, 1}) {
      cudaStream_t stream = nullptr;
      cudaStreamCreate(&stream);
      hold<<<1, 1, 0, stream>>>(where, self, 8);
      if (reusesHandle)
        UNWRAPPED(cudaStreamDestroy)(stream);
    }
    EXPECT(cudaDeviceSynchronize() == cudaSuccess);
    EXPECT(where[0] != where[1]);
  }
}

static void checkCapture() {
  int *good = newCounter();
  cudaStream_t captured = nullptr, other = nullptr;
  cudaStreamCreate(&captured);
  cudaStreamCreateWithFlags(&other, cudaStreamNonBlocking);
  UNWRAPPED(cudaStreamBeginCapture)(captured, cudaStreamCaptureModeGlobal);
  needy<2><<<2, 32, 0, other>>>(good, 5);
  cudaStreamCaptureStatus status = {};
  EXPECT(cudaGetLastError() == cudaSuccess);
  cudaStreamIsCapturing(captured, &status);
  EXPECT(status == cudaStreamCaptureStatusActive);
  cudaGraph_t graph = nullptr;
  cudaStreamEndCapture(captured, &graph);
  cudaGetLastError();
  EXPECT(take(good) == 64);
}

int main() {
  checkReset();
  checkCapture();
  checkStreams();
  std::puts("ok");
}
