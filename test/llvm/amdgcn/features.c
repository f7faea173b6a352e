// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// What stock Clang 19 cannot build, in units that are compiled apart: alloca, a
// frame over 128 KiB, and printf. Recursion leaves no cycle of calls.
//
// DEFINE: %{flags} =
// DEFINE: %{check} = %to-gcn %{flags} -Werror -S %s -o %t.s && \
// DEFINE:   FileCheck %s < %t.s && \
// DEFINE:   %stock-to-gcn %{flags} -c %t.s -o %t.o && \
// DEFINE:   %to-gcn %{flags} -Werror -DOTHER_UNIT -c %s -o %t.other.o && \
// DEFINE:   %link-gcn %t.o %t.other.o -o %t && warpstack inspect --check %t
// REDEFINE: %{flags} = -mcpu=gfx906 -O1
// RUN: %{check}
// REDEFINE: %{flags} = -mcpu=gfx90a -O0 -g
// RUN: %{check}
// REDEFINE: %{flags} = -mcpu=gfx942 -O2 -g
// RUN: %{check}
// REDEFINE: %{flags} = -mcpu=gfx1100 -mwavefrontsize64 -O2
// RUN: %{check}
// REDEFINE: %{flags} = -mcpu=gfx1100 -O3 -DPRINTS
// RUN: %{check}

int printf(const char *, ...);
int elsewhere(int count);

#ifdef OTHER_UNIT
int elsewhere(int count) {
  int sum = 0;
  for (int i = 1; i < count; i++) {
    volatile int array[i];
    sum += array[sum % i] = i;
  }
#ifdef PRINTS
  printf("%d\n", sum);
#endif
  return sum;
}
#else
static int isOdd(unsigned n, int *trail);

__attribute__((noinline)) static int isEven(unsigned n, int *trail) {
  return n == 0 ? 1 : (*trail ^= isOdd(n - 1, trail));
}

__attribute__((noinline)) static int isOdd(unsigned n, int *trail) {
  return n == 0 ? 0 : (*trail += isEven(n - 1, trail));
}

// CHECK-NOT: isOdd@rel32
// CHECK: .amdgpu_metadata
// CHECK: .name: recursive
// CHECK-NOT: .name: huge
// CHECK: .uses_dynamic_stack: false
__attribute__((amdgpu_kernel)) void recursive(int *out) {
  *out = isEven(*out, out);
}

// CHECK: .name: huge
// CHECK-NEXT: .private_segment_fixed_size: {{[0-9]?[0-9]?[0-9]$}}
__attribute__((amdgpu_kernel)) void huge(int *out) {
  volatile int frame[100000];
  volatile char *more = __builtin_alloca(*out);
  frame[*out] = more[0] = elsewhere(*out);
}
#endif
