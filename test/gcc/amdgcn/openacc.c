// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// An OpenACC kernel that uses no stack keeps its code. Another keeps its
// private segment, with room for its frames and the reserved bytes, or else
// takes its stacks from the launch. One that calls no library has a small red
// zone.
//
// DEFINE: %{acc} = %gcc -O2 -fopenacc -foffload=amdgcn-amdhsa \
// DEFINE:   -foffload-options=-march=%arch %s
// RUN: %gcn %t warpstack cc %{acc} > %t.ours
// RUN: %gcn %t.stock warpstack cc --no-plugin %{acc} > %t.theirs
// RUN: for kind in ours theirs; do \
// RUN:   sed -n '/amdhsa_kernel.plain/,/\.size.plain/p' %t.$kind > %t.$kind.plain; done
// RUN: grep s_endpgm %t.ours.plain && diff %t.ours.plain %t.theirs.plain
// RUN: FileCheck %s --check-prefix=%if gcc-13+ %{LAUNCH%} %else %{CHECK%} < %t.ours
//
// It declares the registers of a kernel that makes calls, and requires its
// grid.
// LAUNCH:      .amdhsa_kernel large._omp_fn.0
// LAUNCH:      .amdhsa_next_free_vgpr 48
// LAUNCH:      .amdhsa_next_free_sgpr 62
// LAUNCH:      .amdhsa_accum_offset 24
// LAUNCH:      s_mov_b32 s28, 10{{[0-9][0-9][0-9]$}}
// LAUNCH:      __warpstack_enter@rel32@lo
// LAUNCH:      s_cmp_lt_i32 s22, 64000
// LAUNCH:      {{^}}__warpstack_tag_large._omp_fn.0:
// LAUNCH-NEXT: .byte 87, 84, 65, 71, 2, 0, 40, 0, 1, 0, 3, 0, 8, 0, 0, 0, 187, 0, 0, 0,
//
// (64000 + 12480) / 64, rounded up to 16.
// CHECK:      .amdhsa_kernel large._omp_fn.0
// CHECK:      .amdhsa_next_free_sgpr 62
// CHECK:      .amdhsa_private_segment_fixed_size 1200
// CHECK:      .private_segment_fixed_size: 1200
// CHECK:      __warpstack_enter_stock@rel32@lo
// CHECK:      s_cmp_lt_i32 s22, 64000
// CHECK:      {{^}}__warpstack_tag_large._omp_fn.0:
// CHECK-NEXT: .byte 87, 84, 65, 71, 2, 0, 40, 0, 1, 0, 0, 0, 8, 0, 0, 0, 0, 0, 0, 0,
// CHECK-NOT:  __warpstack_runtime_version

void plain(int *out) {
#pragma acc parallel copyout(out[ : 1])
  *out = 1;
}

#pragma acc routine seq
static inline __attribute__((always_inline)) void touch(int index) {
  volatile char bytes[64000];
  bytes[index] = 1;
}

void large(int *out) {
#pragma acc parallel copy(out[ : 1])
  touch(*out);
}

int main(void) {}
