; SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
; A private pointer that cannot be rewritten gives an error that says why.
;
; RUN: split-file %s %t
; RUN: not %lower %t/stored.ll 2>&1 | FileCheck %s --check-prefix=STORED
; RUN: not %lower %t/passed.ll 2>&1 | FileCheck %s --check-prefix=PASSED
; RUN: not %lower %t/cast.ll 2>&1 | FileCheck %s --check-prefix=CAST

; STORED: cannot move 'array' to the soft stack: a private pointer to it is stored to memory
; PASSED: cannot move 'array' to the soft stack: a private pointer to it is passed to 'passesOn'
; CAST: in function casts {{.*}} may lead to the soft stack, but it is cast to a private pointer, which is passed to 'external'

;--- stored.ll
target triple = "amdgcn-amd-amdhsa"
define void @stored(i32 %count, ptr %out) {
  %array = alloca i8, i32 %count, addrspace(5)
  store ptr addrspace(5) %array, ptr %out
  ret void
}

;--- passed.ll
target triple = "amdgcn-amd-amdhsa"
declare void @external(ptr addrspace(5))
define void @passed(i32 %count) {
  %array = alloca i8, i32 %count, addrspace(5)
  call void @passesOn(ptr addrspace(5) %array)
  ret void
}
define internal void @passesOn(ptr addrspace(5) %pointer) {
  call void @external(ptr addrspace(5) %pointer)
  ret void
}

;--- cast.ll
target triple = "amdgcn-amd-amdhsa"
declare void @external(ptr addrspace(5))
define void @caller(i32 %count) {
  %array = alloca i8, i32 %count, addrspace(5)
  %generic = addrspacecast ptr addrspace(5) %array to ptr
  call void @casts(ptr %generic)
  ret void
}
define void @casts(ptr %pointer) {
  %private = addrspacecast ptr %pointer to ptr addrspace(5)
  call void @external(ptr addrspace(5) %private)
  ret void
}
