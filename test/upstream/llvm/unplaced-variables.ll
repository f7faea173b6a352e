; SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
; A link leaves a group variable with no address if no kernel can reach it. The
; entry must not make it reachable.
;
; REQUIRES: amdgcn
; RUN: %opt -mcpu=gfx90a -passes=amdgpu-lower-module-lds,warpstack %s -o %t.bc
; RUN: %gcn-llc -mcpu=gfx90a %t.bc -o - | FileCheck %s
; CHECK: .amdhsa_group_segment_fixed_size 8
; FAULT: absolute and non-absolute

target triple = "amdgcn-amd-amdhsa"

@reached = internal addrspace(3) global ptr poison
@unreached = internal addrspace(3) global i32 poison

define internal void @neverCalled() {
  store volatile i32 0, ptr addrspace(3) @unreached
  ret void
}

define amdgpu_kernel void @kernel(i32 %count) {
  store volatile ptr @neverCalled, ptr addrspace(3) @reached
  %array = alloca i8, i32 %count, addrspace(5)
  store volatile i8 0, ptr addrspace(5) %array
  ret void
}
