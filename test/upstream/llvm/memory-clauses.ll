; SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
; Loads into a wide register could form a clause, which loses a live part of it.
; llvm-reduce made the loop from a lowered recursion that gave a wrong result.
;
; REQUIRES: amdgcn
; RUN: %opt -mcpu=gfx90a -passes=warpstack %s -o %t.bc
; RUN: %gcn-llc -mcpu=gfx90a -verify-machineinstrs %t.bc -o %t.s
; FAULT: No live subrange at use

target triple = "amdgcn-amd-amdhsa"

define i64 @walk(ptr addrspace(1) %other, i1 %which, i32 %count) {
entry:
  br label %loop

test:
  br i1 %which, label %push, label %leave

push:
  %pushed = getelementptr i8, ptr addrspace(1) %frame, i64 -32
  br label %latch

leave:
  %record = phi ptr addrspace(1) [ %top, %test ], [ null, %choose ]
  br i1 %which, label %exit, label %pop

exit:
  %array = alloca i8, i32 %count, addrspace(5)
  store volatile i8 0, ptr addrspace(5) %array
  ret i64 0

pop:
  %first = getelementptr i8, ptr addrspace(1) %record, i64 24
  %poppedTop = load ptr addrspace(1), ptr addrspace(1) %first, align 8
  %second = getelementptr i8, ptr addrspace(1) %record, i64 32
  %poppedSaved = load i64, ptr addrspace(1) %second, align 16
  %poppedFrame = load ptr addrspace(1), ptr addrspace(1) %other, align 8
  br label %latch

loop:
  %top = phi ptr addrspace(1) [ null, %entry ], [ %nextTop, %latch ]
  %saved = phi i64 [ 0, %entry ], [ %nextSaved, %latch ]
  %frame = phi ptr addrspace(1) [ null, %entry ], [ %nextFrame, %latch ]
  %value = phi i64 [ 0, %entry ], [ %nextValue, %latch ]
  br i1 %which, label %early, label %late

late:
  br i1 %which, label %read, label %choose

early:
  br i1 %which, label %latch, label %compute

latch:
  %nextTop = phi ptr addrspace(1) [ %top, %compute ], [ %poppedTop, %pop ], [ %pushed, %push ], [ null, %read ], [ null, %early ]
  %nextSaved = phi i64 [ 0, %compute ], [ %poppedSaved, %pop ], [ %value, %push ], [ 0, %read ], [ 0, %early ]
  %nextFrame = phi ptr addrspace(1) [ null, %compute ], [ %poppedFrame, %pop ], [ null, %push ], [ null, %read ], [ null, %early ]
  %nextValue = phi i64 [ %bit, %compute ], [ 0, %pop ], [ 0, %push ], [ 0, %read ], [ %saved, %early ]
  call void @llvm.sideeffect()
  br label %loop

compute:
  %bit = and i64 %value, 1
  br label %latch

read:
  %unused = load volatile i64, ptr addrspace(5) null, align 8
  br label %latch

choose:
  br i1 %which, label %leave, label %test
}
