// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The calls with which programs size a launch and lay out its data, around a
// kernel that needs a soft stack.
//
// RUN: %cuda-cc -O2 %s -o %t && %passes-on-device %t

#include "check.cuh"

constexpr int Rows = 3, Columns = 40, SharedBytes = 60000;

__device__ int finished[2];

__global__ void __launch_bounds__(128) add(char *rows, size_t pitch) {
  extern __shared__ char shared[];
  volatile char &mine = shared[SharedBytes - 1 - threadIdx.x];
  mine = blockIdx.x + keeps(1 + threadIdx.x, 3);
  rows[blockIdx.x * pitch + threadIdx.x] += mine;
  atomicAdd(&finished[1], 1);
}

#define SUCCEEDS(call) EXPECT((call) == cudaSuccess)

static void checkAttributes() {
  SUCCEEDS(cudaFuncSetCacheConfig(add, cudaFuncCachePreferShared));
  SUCCEEDS(cudaFuncSetAttribute(
      add, cudaFuncAttributeMaxDynamicSharedMemorySize, SharedBytes));
  struct {
    cudaFuncAttributes attributes;
    int after = 7;
  } found;
  found.attributes.reserved[15] = 1;
  SUCCEEDS(cudaFuncGetAttributes(&found.attributes, add));
  EXPECT(found.attributes.maxThreadsPerBlock == 128);
  EXPECT(found.attributes.maxDynamicSharedSizeBytes == SharedBytes);
  EXPECT(found.attributes.reserved[15] == 0 && found.after == 7);

  cudaDeviceProp device;
  int multiprocessors = 0;
  SUCCEEDS(cudaGetDeviceProperties(&device, 0));
  SUCCEEDS(cudaDeviceGetAttribute(&multiprocessors,
                                  cudaDevAttrMultiProcessorCount, 0));
  EXPECT(device.major >= 8 && device.multiProcessorCount == multiprocessors);

  int blocks = 0, threads = 0;
  SUCCEEDS(cudaOccupancyMaxPotentialBlockSize(&blocks, &threads, add));
  EXPECT(blocks > 0 && threads > 64 && threads <= 128);
  SUCCEEDS(cudaOccupancyMaxActiveBlocksPerMultiprocessor(
      &blocks, reinterpret_cast<const void *>(add), 128, SharedBytes));
  int sharedBytes = 0;
  SUCCEEDS(cudaDeviceGetAttribute(
      &sharedBytes, cudaDevAttrMaxSharedMemoryPerMultiprocessor, 0));
  EXPECT(blocks >= 1 && blocks == sharedBytes / SharedBytes);
}

int main() {
  SUCCEEDS(cudaSetDeviceFlags(cudaDeviceScheduleYield));
  checkAttributes();

  char *rows = nullptr;
  size_t pitch = 0, symbolBytes = 0;
  SUCCEEDS(cudaMallocPitch(&rows, &pitch, Columns, Rows));
  SUCCEEDS(cudaMemset2D(rows, pitch, 10, Columns, Rows));
  SUCCEEDS(cudaGetSymbolSize(&symbolBytes, finished));
  EXPECT(pitch > Columns && symbolBytes == sizeof finished);

  int least = 1, greatest = 1;
  cudaStream_t stream = nullptr;
  SUCCEEDS(cudaDeviceGetStreamPriorityRange(&least, &greatest));
  SUCCEEDS(cudaStreamCreateWithPriority(&stream, 0, greatest));
  static int count;
  SUCCEEDS(cudaHostRegister(&count, sizeof count, 0));
  add<<<Rows, Columns, SharedBytes, stream>>>(rows, pitch);
  SUCCEEDS(cudaMemcpyFromSymbolAsync(&count, finished, sizeof count,
                                     sizeof count, cudaMemcpyDeviceToHost,
                                     stream));
  int seen = 0;
  SUCCEEDS(cudaStreamAddCallback(
      stream,
      [](cudaStream_t, cudaError_t, void *to) {
        *static_cast<int *>(to) = count;
      },
      &seen, 0));
  SUCCEEDS(cudaStreamSynchronize(stream));
  SUCCEEDS(cudaHostUnregister(&count));
  EXPECT(seen == Rows * Columns);

  char result[Rows][Columns];
  EXPECT(cudaMemcpy2D(result, Columns - 1, rows, pitch, Columns, Rows,
                      cudaMemcpyDeviceToHost) == cudaErrorInvalidPitchValue);
  SUCCEEDS(cudaMemcpy2D(result, Columns, rows, pitch, Columns, Rows,
                        cudaMemcpyDeviceToHost));
  for (int row = 0; row < Rows; row++)
    for (char value : result[row])
      EXPECT(value == 11 + row);
  std::puts("ok");
}
