; SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
; A cycle with two entries becomes one loop, though edges from inside lead to
; both. A block that both reach gets a test of its own, later in the same round.
;
; RUN: %lower < %s > %t.ll
; RUN: %opt -passes='print<cycles>' -disable-output %t.ll 2>&1 | FileCheck %s
; CHECK-LABEL: CycleInfo for function: tangle{{$}}
; CHECK-NEXT: depth=1: entries(dispatch)
; CHECK-NOT: entries({{[^ )]+}} {{.*}})
; RUN: FileCheck %s --check-prefix=JOIN < %t.ll
; JOIN: {{^}}join: {{.*}} preds = %arrival{{[0-9]*$}}
; JOIN-COUNT-3: icmp eq i32
; JOIN: {{^}}round:
; JOIN: icmp ult i32 {{.*}}, 3

target triple = "amdgcn-amd-amdhsa"

define internal void @tangle(ptr %flags, i32 %count) {
entry:
  %array = alloca i8, i32 %count, addrspace(5)
  store volatile i8 0, ptr addrspace(5) %array
  %startsLeft = load volatile i1, ptr %flags
  br i1 %startsLeft, label %left, label %right
left:
  store volatile i8 1, ptr %flags
  br label %join
right:
  store volatile i8 2, ptr %flags
  br label %join
join:
  %way = load volatile i8, ptr %flags
  switch i8 %way, label %done [i8 3, label %left
                               i8 4, label %right]
done:
  ret void
}

define amdgpu_kernel void @kernel(ptr %flags, i32 %count) {
  call void @tangle(ptr %flags, i32 %count)
  ret void
}
