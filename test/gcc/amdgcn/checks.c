// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A frame's check is 3 instructions and an alloca's 4, before any store.
//
// RUN: %gcn %t %cc -O2 -g %s | FileCheck %s --check-prefixes=CHECK,OPTIMIZED
// RUN: %gcn %t.O0 warpstack cc %gcc -O0 -g -fopenmp -foffload=amdgcn-amdhsa \
// RUN:   -foffload-options=-march=gfx906 %s | FileCheck %s
// RUN: grep -a 'variable at .*checks.c:[[:digit:]]' %t.hsaco
//
// RUN: not %cc -DHUGE %s -o %t 2>&1 | FileCheck %s --check-prefix=HUGE
// HUGE: cannot protect the stack of {{.*}}fixed{{.*}}: its frame is larger than any stack

#ifdef HUGE
#define WORDS 0x1fffe000
#else
#define WORDS 100
#endif

#pragma omp declare target
// RUN: FileCheck %s --check-prefix=FIXED < %t.xamdgcn-amdhsa.mkoffload.2.s
// FIXED:      {{^}}fixed:
// FIXED:      ; callee save size: [[#SAVED:]]
// FIXED-NEXT: s_sub_u32 s22, s11, s16
// FIXED-NEXT: s_cmp_lt_i32 s22, [[#SAVED+400]]
// FIXED-NEXT: s_cbranch_scc1 [[FAILED:.*]]
// FIXED:      s_add_u32 s16, s16, [[#SAVED+400]]
// FIXED:      s_setpc_b64 s[18:19]
// FIXED-NEXT: [[FAILED]]:
// FIXED-NEXT: s_sub_u32 vcc_lo, [[#SAVED+400]], s22
// FIXED:      __warpstack_overflow
int fixed(int index) {
  volatile int cells[WORDS];
  cells[index] = 1;
  return cells[0];
}

// RUN: FileCheck %s --check-prefix=NONE < %t.xamdgcn-amdhsa.mkoffload.2.s
// NONE:     {{^}}none:
// NONE-NOT: s11
// NONE:     .size none
int none(int value) { return value + 1; }

// CHECK:          {{^}}variable:
// CHECK:          ; callee save size: [[#SAVED:]]
// CHECK-NEXT:     s_sub_u32 s22, s11, s16
// OPTIMIZED-NEXT: s_cmp_lt_i32 s22, [[#SAVED]]
// CHECK:          s_cbranch_scc1
// CHECK-NEXT:     :
// CHECK-NEXT:     v_writelane_b32
// CHECK:          s_sub_u32 [[ROOM:s[0-9]+]], s11, s
// CHECK-NEXT:     s_cmp_lt_u32 [[ROOM]], s
// CHECK-NEXT:     s_subb_u32 [[ROOM]], 0, s
// CHECK-NEXT:     s_cbranch_scc1
// CHECK:          s_add_u32 s16,
// CHECK:          .size variable
int variable(long count) {
  volatile int cells[count];
  cells[count / 2] = 1;
  return cells[0];
}
#pragma omp end declare target

int main(int argc, char **argv) {
#pragma omp target
  fixed(argc);
}
