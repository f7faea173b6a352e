#pragma once

#include <cstdio>
#include <cstdlib>

#define EXPECT(condition)                                                      \
  do {                                                                         \
    if (!(condition)) {                                                        \
      std::printf("FAIL line %d: %s\n", __LINE__, #condition);                 \
      std::exit(1);                                                            \
    }                                                                          \
  } while (false)

// Whether an array of this length keeps what the thread stored in it.
template <typename T>
__device__ __noinline__ bool keeps(int length, T value) {
  volatile T array[length];
  for (int i = 0; i < length; i++)
    array[i] = value + i;
  bool good = true;
  for (int i = 0; i < length; i++)
    good &= array[i] == static_cast<T>(value + i);
  return good;
}

inline int *newCounter() {
  int *counter = nullptr;
  EXPECT(cudaMalloc(&counter, sizeof *counter) == cudaSuccess);
  EXPECT(cudaMemset(counter, 0, sizeof *counter) == cudaSuccess);
  return counter;
}

// Waits for every stream, then reads the counter and clears it.
inline int take(int *counter) {
  int value = -1;
  EXPECT(cudaDeviceSynchronize() == cudaSuccess);
  cudaMemcpy(&value, counter, sizeof value, cudaMemcpyDeviceToHost);
  cudaMemset(counter, 0, sizeof value);
  EXPECT(cudaGetLastError() == cudaSuccess);
  return value;
}
