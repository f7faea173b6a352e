// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// RUN: %ptx %t %cc -O2 %s -lm > %t.ptx
// RUN: not grep simtstack %t.ptx

#include <math.h>

#define APART __attribute__((noipa))

#pragma omp declare target
// RUN: FileCheck %s --check-prefix=CALLEE < %t.ptx
// CALLEE-LABEL: DEF: callee
// CALLEE: cvta.shared.u64 %ws_address, __nvptx_stacks;
// CALLEE: @%ws_failed bra [[LANE:\$ws_lane[0-9]+]];
// CALLEE: ret;
// CALLEE: [[LANE]]:
// CALLEE: %laneid
// CALLEE: ld.v2.u64 {%sspprev, %ws_limit}, [%sspslot];
APART int callee(int index) {
  volatile char bytes[1000];
  bytes[index] = 1;
  return bytes[0];
}

// RUN: FileCheck %s --check-prefix=SLICES < %t.ptx
// SLICES-LABEL: DEF: calls
// SLICES-NOT: .local
// SLICES: sub.u64 %ws_limit, %stack, %ws_slice;
// SLICES-NOT: st.
// SLICES: @%ws_failed bra $ws_overflow
// SLICES-DAG: call (%value_in), callee
// SLICES-DAG: bar.warp.sync
APART void calls(int *out) {
#pragma omp simd
  for (int i = 0; i < 64; i++)
    out[i] = callee(i);
}

// newlib's sin has frames, so the lanes get a copy that keeps them apart.
// RUN: FileCheck %s --check-prefix=LIBRARY < %t.ptx
// LIBRARY: DEF: [[COPY:__warpstack_lane[0-9]+_sin]]{{$}}
// LIBRARY-NOT: {{^}}}
// LIBRARY: .local .align 16 .b8 %frame_ar
// LIBRARY: DEF: library
// LIBRARY-NOT: {{^}}}
// LIBRARY: call (%value_in), [[COPY]],
APART void library(double *out) {
#pragma omp simd
  for (int i = 0; i < 64; i++)
    out[i] = sin(out[i]);
}

// There is no such copy of qsort, so the loop runs on one lane.
// RUN: FileCheck %s --check-prefix=ONE-LANE < %t.ptx
// ONE-LANE-LABEL: DEF: sorts
// ONE-LANE-NOT: %laneid
// ONE-LANE: call qsort
void qsort(void *, unsigned long, unsigned long,
           int (*)(const void *, const void *));
static int compare(const void *left, const void *right) {
  return *(const int *)left - *(const int *)right;
}
APART void sorts(int *out) {
#pragma omp simd
  for (int i = 0; i < 64; i++)
    qsort(out + 8 * i, 8, sizeof *out, compare);
}

// A result that comes through memory does not cost the loop its lanes.
// RUN: FileCheck %s --check-prefix=RESULT < %t.ptx
// RESULT-LABEL: DEF: results
// RESULT-NOT: {{^}}}
// RESULT: sub.u64 %ws_limit, %stack, %ws_slice;
// RESULT-NOT: {{^}}}
// RESULT: call __divdc3
APART void results(_Complex double *out) {
#pragma omp simd
  for (int i = 0; i < 64; i++)
    out[i] /= out[i + 64];
}

// Nor do a reduction, a last value and an unsigned counter.
// RUN: FileCheck %s --check-prefix=CLAUSES < %t.ptx
// CLAUSES-LABEL: DEF: clauses
// CLAUSES-NOT: {{^}}}
// CLAUSES: shfl.sync.bfly
APART int clauses(int *in, unsigned long count) {
  int sum = 0, last = 0;
#pragma omp simd reduction(+ : sum) lastprivate(last)
  for (unsigned long i = 0; i < count; i++)
    sum += last = in[i];
  return sum + last;
}

// RUN: FileCheck %s --check-prefix=SMALL < %t.ptx
// SMALL-LABEL: DEF: small
// SMALL: .local .align 16 .b8 [[VARIABLES:%ws_variables[0-9]+]][32];
// SMALL-NOT: %ws_slice
// SMALL: cvta.local.u64 %r{{[0-9]+}}, [[VARIABLES]];
// SMALL-NOT: %ws_slice
// SMALL: {{^}}}
APART void small(int *out) {
#pragma omp simd
  for (int i = 0; i < 64; i++) {
    volatile int scratch[8];
    scratch[out[i]] = i;
    out[i] = scratch[1];
  }
}
#pragma omp end declare target

int main(void) {
#pragma omp target
  calls(0);
}
