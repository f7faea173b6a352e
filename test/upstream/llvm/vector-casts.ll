; SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
; A vector of private addresses becomes one of generic addresses.
; execution/growth/edges.c runs a loop from which the vectorizer makes one.
;
; REQUIRES: amdgcn
; RUN: %opt -mcpu=gfx90a -passes=warpstack %s -o %t.bc
; RUN: %gcn-llc -mcpu=gfx90a %t.bc -o - | FileCheck %s
; CHECK: src_private_base
; CHECK: global_store_dwordx4
; FAULT: Cannot select

target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @kernel(ptr addrspace(1) %out, <2 x i32> %offsets) {
  %array = alloca [16 x i32], addrspace(5)
  %private = getelementptr i32, ptr addrspace(5) %array, <2 x i32> %offsets
  %generic = addrspacecast <2 x ptr addrspace(5)> %private to <2 x ptr>
  store <2 x ptr> %generic, ptr addrspace(1) %out
  ret void
}
