// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// RUN: %ptx %t %cc -O2 %s > %t.ptx
// RUN: %ptx %t.g %cc -O0 -g %s | FileCheck %s --check-prefix=ARRAY
//
// A check adds four instructions to a frame.
// RUN: %ptx %t.stock %stock-cc -O2 %s > %t.stock.ptx
// RUN: for name in leaf caller; do \
// RUN:   python3 %S/Inputs/count_instructions.py $name %t.stock.ptx %t.ptx \
// RUN:   | { read stock checked; test $((checked - stock)) = 4; } || exit; done
//
// ptxas is told that a report does not return, where the PTX version allows.
// RUN: grep 'func __warpstack_stack_overflow .* .noreturn$' %t.ptx
// RUN: %ptx %t.old %cc -O2 -foffload-options=-mptx=6.0 %s | not grep -F .noreturn
//
// What reports a full stack takes none of it.
// RUN: ar p %device-archive Report.o \
// RUN:   | FileCheck %s --check-prefix=REPORT --implicit-check-not=%stack \
// RUN:     --implicit-check-not=call
// REPORT: GLOBAL FUNCTION DEF: __warpstack_report_fault
// RUN: ar p %device-archive NvptxGrowth.o \
// RUN:   | FileCheck %s --check-prefix=GROW --implicit-check-not=%stack
// GROW: GLOBAL FUNCTION DEF: __warpstack_make_room

#define APART __attribute__((noipa))

#pragma omp declare target
APART void frameless(char *bytes) { *bytes = 1; }

APART int leaf(int index) {
  volatile char bytes[100];
  bytes[index] = 1;
  return bytes[0];
}

APART int caller(int index) {
  char bytes[1000];
  frameless(bytes);
  return bytes[index];
}

APART int variable(long length) {
  char bytes[length];
  frameless(bytes);
  return bytes[0];
}
#pragma omp end declare target

// RUN: FileCheck %s --check-prefix=NONE < %t.ptx
// NONE-LABEL: DEF: frameless
// NONE-NOT: %stack
// NONE: {{^}}}

// RUN: FileCheck %s --check-prefix=FRAME < %t.ptx
// FRAME-LABEL: DEF: caller
// FRAME-NOT: st.
// FRAME: sub.u64 %frame, %sspprev, 1008;
// FRAME-NOT: st.
// FRAME: setp.lt.s64 %ws_failed, %stack, %ws_limit;
// FRAME-NEXT: @%ws_failed bra [[OVERFLOW:.*]];
// FRAME-NEXT: [[CHECKED:.*]]:
// FRAME-NEXT: st.shared.u64 [%sspslot], %stack;
// FRAME: ret;
// FRAME-NEXT: [[OVERFLOW]]:
// FRAME: call __warpstack_grow
// FRAME: sub.u64 %frame, %ws_to, 1008;
// FRAME: bra [[CHECKED]];

// RUN: FileCheck %s --check-prefix=ARRAY < %t.ptx
// ARRAY-LABEL: DEF: variable
// ARRAY: min.u64
// ARRAY: sub.u64 %ws_low, %{{.*}}, %r
// ARRAY-NEXT: setp.lt.s64 %ws_failed, %ws_low, %ws_limit;
// ARRAY-NEXT: @%ws_failed bra $ws_grow
// ARRAY: sub.u64 %stack, %{{.*}}, %r
// ARRAY-NEXT: st.shared.u64 [%sspslot], %stack;

int main(int argc, char **argv) {
#pragma omp target map(argc)
  argc = leaf(argc) + caller(argc) + variable(argc);
  return argc;
}
