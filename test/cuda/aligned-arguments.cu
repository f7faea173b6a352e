// ptxas places an argument that is aligned to 32 or more differently for each
// architecture.
//
// RUN: %cuda-cc --offload-arch=sm_90 -O2 %s -o %t
// RUN: for arch in sm_80 sm_90; do \
// RUN:   env SIMULATED_ARCH=$arch %passes-on-device %t || exit; done

#include "check.cuh"

template <int Alignment>
struct alignas(Alignment) Numbers {
  int values[Alignment / sizeof(int)];
};

template <int First, int Second>
__global__ void add(int *sum, Numbers<First> first, char length,
                    Numbers<Second> second, short last) {
  *sum = first.values[1] + second.values[2] + last + keeps(length, 1);
}

template <int First, int Second>
static void check() {
  int *sum = newCounter();
  add<First, Second><<<1, 1>>>(sum, {{1, 20}}, 9, {{1, 2, 300}}, 4000);
  EXPECT(take(sum) == 4321);
}

int main() {
  check<16, 16>();
  check<32, 16>();
  check<32, 32>();
  check<64, 32>();
  check<16, 128>();
  std::puts("ok");
}
