// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A release, when no load or store is outstanding.
//
// REQUIRES: amdgcn
// RUN: for processor in gfx90a gfx942; do \
// RUN:   %to-gcn -mcpu=$processor -O2 -S %s -o - \
// RUN:   | FileCheck %s --implicit-check-not=buffer_wbl2 || exit; done
// FAULT: CHECK-NEXT

// CHECK-LABEL: fence:
// CHECK: buffer_wbl2
// CHECK-NEXT: s_waitcnt vmcnt(0)
// CHECK: buffer_inv
// CHECK: flat_store
void fence(volatile int *flag) {
  __atomic_thread_fence(__ATOMIC_SEQ_CST);
  *flag = 1;
}

// CHECK-LABEL: store:
// CHECK: buffer_wbl2
// CHECK-NEXT: s_waitcnt vmcnt(0)
// CHECK: flat_store
void store(int *flag) { __atomic_store_n(flag, 1, __ATOMIC_RELEASE); }

// CHECK-LABEL: update:
// CHECK: buffer_wbl2
// CHECK-NEXT: s_waitcnt vmcnt(0)
// CHECK: flat_atomic_add
// CHECK: buffer_inv
int update(int *flag) { return __atomic_fetch_add(flag, 1, __ATOMIC_ACQ_REL); }

// CHECK-LABEL: exchange:
// CHECK: buffer_wbl2
// CHECK-NEXT: s_waitcnt vmcnt(0)
// CHECK: flat_atomic_cmpswap
// CHECK: buffer_inv
int exchange(int *flag) { return __sync_val_compare_and_swap(flag, 0, 1); }
