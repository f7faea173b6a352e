; SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
; A value is undefined on all but one of the ways after a loop. The back end must
; not take it for the same in all lanes, and so keep it in a scalar register.
; Whether other lanes then overwrite that register is a matter of luck, so this
; asks the analysis.
;
; REQUIRES: amdgcn
; RUN: %opt -mcpu=gfx90a -passes='warpstack,function(print<uniformity>)' \
; RUN:   -disable-output %s 2>&1 | FileCheck %s
; CHECK: DIVERGENT: %lone = phi
; FAULT: expected string not found

target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @kernel(ptr addrspace(1) %out, i32 %same) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  br label %loop

loop:
  %left = phi i32 [ %lane, %entry ], [ %next, %loop ]
  %next = lshr i32 %left, 1
  %goOn = icmp ugt i32 %next, 3
  br i1 %goOn, label %loop, label %after

after:
  %isOdd = trunc i32 %next to i1
  br i1 %isOdd, label %defining, label %join

defining:
  br label %join

join:
  %lone = phi i32 [ %same, %defining ], [ poison, %after ]
  %result = select i1 %isOdd, i32 %lone, i32 0
  store i32 %result, ptr addrspace(1) %out
  ret void
}
