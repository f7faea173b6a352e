; SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
; Every use of a moved local's private address becomes generic.
;
; RUN: %lower -pass-remarks=warpstack %s -o %t.ll 2> %t.remarks
; RUN: FileCheck %s < %t.ll
; RUN: FileCheck %s --check-prefix=REMARK < %t.remarks
; RUN: %gcn-llc -mcpu=gfx90a %t.ll -o %t.s
; A second run changes nothing.
; RUN: %lower %t.ll | %gcn-llc -mcpu=gfx90a | diff - %t.s

target triple = "amdgcn-amd-amdhsa"

declare void @external(ptr addrspace(5))

; CHECK-LABEL: define void @meeting(
; CHECK: %stays = alloca i32, align 4, addrspace(5)
; CHECK-NOT: alloca
; CHECK: %moves = addrspacecast ptr addrspace(1) %frame to ptr
; CHECK: call void @llvm.memset.p0.i64(ptr %moves,
; CHECK: [[STAYS:%.*]] = addrspacecast ptr addrspace(5) %stays to ptr
; CHECK: %either = select i1 %which, ptr %inside, ptr [[STAYS]]
; CHECK: store volatile i32 1, ptr %either
define void @meeting(i1 %which) {
  %stays = alloca i32, addrspace(5)
  %moves = alloca [2000 x i8], addrspace(5)
  call void @llvm.memset.p5.i64(ptr addrspace(5) %moves, i8 0, i64 2000, i1 false)
  %inside = getelementptr i8, ptr addrspace(5) %moves, i32 8
  %either = select i1 %which, ptr addrspace(5) %inside, ptr addrspace(5) %stays
  store volatile i32 1, ptr addrspace(5) %either
  ret void
}

; Callers in other units keep the old signature.
; CHECK-LABEL: define internal void @takesPrivate.generic(ptr %pointer)
; CHECK-NEXT: store i32 1, ptr %pointer
; CHECK-LABEL: define void @takesPrivate(ptr addrspace(5)
; CHECK: call void @takesPrivate.generic(ptr
define void @takesPrivate(ptr addrspace(5) %pointer) {
  store i32 1, ptr addrspace(5) %pointer
  ret void
}

; What the optimizer inferred from the callers no longer holds.
; CHECK-LABEL: define internal void @inferred(ptr %pointer)
; CHECK-NEXT: store i32 1, ptr %pointer, align 4{{$}}
; CHECK-NEXT: store i32 2, ptr %pointer, align 4{{$}}
define internal void @inferred(ptr %pointer) {
  %private = addrspacecast ptr %pointer to ptr addrspace(5)
  store i32 1, ptr addrspace(5) %private
  store i32 2, ptr %pointer, !noalias.addrspace !{i32 1, i32 5}
  ret void
}

; The optimizer would cut the count to 32 bits, and a saved stack pointer has
; only as many.
; CHECK-LABEL: define void @dynamic(
; CHECK: store volatile ptr addrspace(5) %{{.*}}, ptr %slot
; CHECK: call i64 @llvm.umin.i64(i64 %count, i64 4294967295)
; CHECK: call void @takesPrivate.generic(ptr %array)
; CHECK: [[POSITION:%.*]] = ptrtoint ptr addrspace(5) %reloaded to i32
; CHECK: icmp {{.*}} [[POSITION]]
; CHECK: %next = addrspacecast ptr addrspace(1) %{{.*}} to ptr
define void @dynamic(i64 %count, ptr %slot) {
  %saved = call ptr addrspace(5) @llvm.stacksave.p5()
  store volatile ptr addrspace(5) %saved, ptr %slot
  %array = alloca i32, i64 %count, addrspace(5)
  call void @takesPrivate(ptr addrspace(5) %array)
  %generic = addrspacecast ptr addrspace(5) %array to ptr
  call void @inferred(ptr %generic)
  %reloaded = load volatile ptr addrspace(5), ptr %slot
  call void @llvm.stackrestore.p5(ptr addrspace(5) %reloaded)
  %next = alloca i32, i64 %count, addrspace(5)
  call void @takesPrivate(ptr addrspace(5) %next)
  ret void
}

; REMARK-DAG: the recursion in 'pinned' stays on the hardware stack, with a guard: a local of 'pinned' cannot move
; REMARK-DAG: 'array' stays on the hardware stack: a private pointer to it is passed to 'external'
; CHECK-LABEL: define void @pinned(
; CHECK: %array = alloca [2000 x i8], align 1, addrspace(5)
; CHECK: call void @pinned()
define void @pinned() {
  %array = alloca [2000 x i8], addrspace(5)
  call void @external(ptr addrspace(5) %array)
  call void @pinned()
  ret void
}
