// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// On GFX11, a call follows a block that traps.
//
// REQUIRES: amdgcn
// RUN: %to-gcn -mcpu=gfx1100 -O2 -S %s -o - | FileCheck %s
// FAULT: expected string not found

__attribute__((noinline)) int elsewhere(int value) { return value * value; }

// CHECK-LABEL: checked:
// CHECK: elsewhere@
// CHECK-NOT: s_endpgm
// CHECK: s_swappc_b64
__attribute__((amdgpu_kernel)) void checked(int *out, int value) {
  if (value > 100)
    __builtin_trap();
  *out = elsewhere(value) + 1;
}
