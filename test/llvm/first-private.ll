; The adapter is told of a launch with firstprivate data, once, and of no other.
;
; RUN: %lower %s | FileCheck %s

target triple = "x86_64-unknown-linux-gnu"

@.offload_maptypes = private constant [2 x i64] [i64 35, i64 161]
; Mapped, passed by value, and private with no value.
@.offload_maptypes.1 = private constant [3 x i64] [i64 35, i64 288, i64 160]

declare i32 @__tgt_target_kernel(ptr, i64, i32, i32, ptr, ptr)

; CHECK-LABEL: define void @copied(
; CHECK:      store ptr
; CHECK-NEXT: call void @__warpstack_omptarget_firstprivate(i32 1)
; CHECK-NEXT: call i32 @__tgt_target_kernel(
; CHECK-NEXT: call void @__warpstack_omptarget_firstprivate(i32 0)
; CHECK-NEXT: ret void
define void @copied() {
  %arguments = alloca [104 x i8]
  %types = getelementptr i8, ptr %arguments, i64 32
  store ptr @.offload_maptypes, ptr %types
  call i32 @__tgt_target_kernel(ptr null, i64 -1, i32 1, i32 1, ptr null, ptr %arguments)
  ret void
}

; CHECK-LABEL: define void @others(
; CHECK-NOT: firstprivate
; CHECK: ret void
define void @others() {
  %arguments = alloca [104 x i8]
  %types = getelementptr i8, ptr %arguments, i64 32
  store ptr @.offload_maptypes.1, ptr %types
  call i32 @__tgt_target_kernel(ptr null, i64 -1, i32 1, i32 1, ptr null, ptr %arguments)
  call i32 @__tgt_target_kernel(ptr null, i64 -1, i32 1, i32 1, ptr null, ptr null)
  ret void
}
