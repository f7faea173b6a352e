; A host module with OpenMP kernels refers to the adapter. Nothing else changes.
;
; RUN: %lower %s | FileCheck %s

target triple = "x86_64-unknown-linux-gnu"

; CHECK: @__warpstack_omptarget_adapter_v2 = external global i8
; CHECK: @llvm.used = {{.*}}@warpstack.needs_runtime
@.__omp_offloading_1_2_main_l3.region_id = weak constant i8 0

; CHECK: %array = alloca i8, i64 %n
define void @f(i64 %n) {
  %array = alloca i8, i64 %n
  ret void
}
