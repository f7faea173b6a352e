// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// RUN: %ptx %t %cc -std=gnu17 -O2 -foffload-options=-fopt-info-omp %s > %t.ptx 2> %t.remarks
// RUN: FileCheck %s --check-prefix=REMARK < %t.remarks
// RUN: %ptx %t.O0 %cc -std=gnu17 -O0 -g %s 2>&1 > %t.O0.ptx | count 0
// RUN: for ptx in %t.ptx %t.O0.ptx; do for part in LOOP EVEN ODD GUARD; do \
// RUN:   FileCheck %s --check-prefix=$part < $ptx || exit; done; done

#define APART __attribute__((noipa))

#pragma omp declare target
// LOOP-LABEL: DEF: direct
// LOOP-NOT: %ws_probe
// LOOP: [[START:\$ws_start[0-9]+]]:
// LOOP-NOT: call
// LOOP: sub.u64 %stack, %stack, [[BYTES:[0-9]+]];
// LOOP-NEXT: setp.lt.s64 %ws_failed, %stack, %ws_limit;
// LOOP-NEXT: @%ws_failed bra $ws_across
// LOOP: st.u32 [%stack+{{[0-9]+}}], %ws_return;
// LOOP: bra [[START]];
// LOOP-NEXT: $ws_resume{{[0-9]+}}:
// LOOP: ld.u32 %ws_return,
// LOOP: add.u64 %stack, %stack, [[BYTES]];
// LOOP-NOT: call
// LOOP: ret;
// REMARK-DAG: recursion.c:[[#@LINE+1]]:{{.*}} warpstack: {{.*}}direct{{.*}} recurses in a loop
APART long direct(long depth) { return depth ? direct(depth - 1) / depth : 9; }

// EVEN-LABEL: DEF: even
// EVEN-NOT: call
// EVEN: ret;
// ODD-LABEL: DEF: odd
// ODD-NOT: call
// ODD: ret;
// REMARK-DAG: even{{.*}} recurses in a loop
// REMARK-DAG: odd{{.*}} recurses in a loop
APART float odd(float depth);
APART int even(int depth) { return depth ? (int)odd(depth - 1) / depth : 9; }
APART float odd(float depth) { return even(depth - 1) / depth; }

// GUARD-LABEL: DEF: pointer
// GUARD: mov.u64 %ws_depth, %ws_probe;
// GUARD-NEXT: ld.shared.u64 %ws_deepest, [__warpstack_team+16];
// GUARD-NEXT: setp.lt.s64 %ws_too_deep, %ws_depth, %ws_deepest;
// GUARD: call __warpstack_hardware_overflow
// REMARK-DAG: pointer{{.*}} recurses in a loop
APART int pointer(int (*next)(), int depth) {
  return depth ? next(next, depth - 1) / depth : 9;
}

// A simd loop that leads to itself runs on one lane.
// REMARK-DAG: lanes{{.*}} recurses in a loop
APART void lanes(int *out, int depth) {
#pragma omp simd
  for (int i = 0; i < depth; i++)
    lanes(out + i, out[i]);
}

// REMARK-DAG: assembly{{.*}} may recurse on the hardware stack, with a guard
// REMARK-DAG: assembly{{.*}} cannot become a loop: inline assembly declares variables
APART int assembly(int depth) {
  asm volatile("/* .reg.u32 kept; */");
  return depth ? assembly(depth - 1) / depth : 9;
}
#pragma omp end declare target

int main(int argc, char **argv) {
#pragma omp target map(argc)
  argc = direct(argc) + even(argc) + pointer(pointer, argc);
  return argc;
}
