; SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
; Clang allocates a constructor's locals in both of its variants. The one that
; only calls the other needs no frame.
;
; RUN: %opt -passes=warpstack -pass-remarks=warpstack -disable-output %s 2>&1 | FileCheck %s
; CHECK-NOT: in 'complete'
; CHECK: kernel 'kernel' needs 4096 bytes

target triple = "nvptx64-nvidia-cuda"

declare ptr @__kmpc_alloc_shared(i64)
declare void @__kmpc_free_shared(ptr, i64)

define internal void @base() {
  %local = call ptr @__kmpc_alloc_shared(i64 4096)
  store volatile i8 1, ptr %local
  call void @__kmpc_free_shared(ptr %local, i64 4096)
  ret void
}

define ptx_kernel void @kernel() {
  call void @complete()
  ret void
}

define internal void @complete() {
  %unused = call ptr @__kmpc_alloc_shared(i64 4096)
  call void @base()
  call void @__kmpc_free_shared(ptr %unused, i64 4096)
  ret void
}
