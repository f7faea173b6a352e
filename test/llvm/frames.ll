; RUN: %lower %s -o %t.ll && FileCheck %s < %t.ll
; RUN: %llc %t.ll -o %t.ptx && %assemble %t.ptx
; A second run changes nothing.
; RUN: %lower %t.ll | %llc | diff - %t.ptx

target triple = "nvptx64-nvidia-cuda"

declare void @external(ptr)
declare ptr @__kmpc_alloc_shared(i64)
declare void @__kmpc_free_shared(ptr, i64)

define internal void @touch(ptr %p) {
  store volatile i8 0, ptr %p
  ret void
}

; Every caller is bounded and has checked, so this frame costs one addition.
; CHECK-LABEL: define internal void @covered(ptr addrspace(1) %sp, ptr addrspace(1) %limit)
; CHECK-NOT: {{overflow|grow}}
; CHECK: getelementptr i8, ptr addrspace(1) %sp, i64 -2000
; CHECK-NOT: {{overflow|store}}
; CHECK: ret void
define internal void @covered() {
  %array = alloca [2000 x i8]
  call void @touch(ptr %array)
  ret void
}

; The largest local moves, and the rest stay. The check covers the callee.
; CHECK-LABEL: define internal void @bounded(
; CHECK: %small = alloca [1000 x i8]
; CHECK-NOT: alloca
; CHECK: call {{.*}}grow{{.*}} 5008,
; CHECK: [[LIMIT:%limit[0-9]+]] = phi
; CHECK: %frame = getelementptr i8, ptr addrspace(1) %{{.*}}, i64 -3008
; CHECK: call void @covered(ptr addrspace(1) %frame, ptr addrspace(1) [[LIMIT]])
define internal void @bounded() {
  %small = alloca [1000 x i8]
  %large = alloca [3000 x i8]
  call void @touch(ptr %small)
  call void @touch(ptr %large)
  call void @covered()
  ret void
}

; Locals that are never alive together share their place.
; CHECK-LABEL: define internal void @sharing(
; CHECK: getelementptr i8, ptr addrspace(1) %sp, i64 -96
; CHECK-NOT: __kmpc
define internal void @sharing() {
  %first = call ptr @__kmpc_alloc_shared(i64 96)
  call void @touch(ptr %first)
  call void @__kmpc_free_shared(ptr %first, i64 96)
  %second = call ptr @__kmpc_alloc_shared(i64 80)
  call void @touch(ptr %second)
  call void @__kmpc_free_shared(ptr %second, i64 80)
  ret void
}

; The size saturates, and is compared before anything is subtracted.
; CHECK-LABEL: define internal void @dynamic(i64 %n,
; CHECK: @llvm.umul.with.overflow.i64(i64 %n, i64 4)
; CHECK: [[BYTES:%.*]] = select i1 %{{.*}}, i64 -1,
; CHECK: icmp ugt i64 [[BYTES]],
; CHECK-NOT: {{alloca|stacksave|stackrestore}}
; CHECK: call void @bounded(ptr addrspace(1) %sp, ptr addrspace(1) %limit)
define internal void @dynamic(i64 %n) {
  %saved = call ptr @llvm.stacksave()
  %array = alloca i32, i64 %n
  call void @touch(ptr %array)
  call void @llvm.stackrestore(ptr %saved)
  call void @bounded()
  call void @sharing()
  ret void
}

; Another unit may need the stack pointer, so it goes to the slice's header and
; comes back. Callers in other units get a version that looks it up.
; CHECK-LABEL: define internal void @"visible$body"(
; CHECK: store ptr addrspace(1) %limit, ptr addrspace(1)
; CHECK: call {{.*}}grow
; CHECK: store ptr addrspace(1) %frame, ptr addrspace(1)
; CHECK: call void @external(
; CHECK: store ptr addrspace(1) %sp, ptr addrspace(1)
; CHECK-LABEL: define void @visible()
; CHECK: @__warpstack_block
; CHECK: call void @"visible$body"(
define void @visible() {
  %array = alloca [2000 x i8]
  call void @external(ptr %array)
  ret void
}

; CHECK-LABEL: define ptx_kernel void @kernel(i64 %n, i64 %stack.base, i64 %bytes.per.warp, i64 %launch.block)
; CHECK: asm "{ // warpstack entry
; CHECK: call void @dynamic(i64 %n, ptr addrspace(1) %sp, ptr addrspace(1) %limit)
; CHECK: call void @"visible$body"(
define ptx_kernel void @kernel(i64 %n) {
  call void @dynamic(i64 %n)
  call void @visible()
  ret void
}
