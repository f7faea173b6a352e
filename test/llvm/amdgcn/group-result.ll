; A result goes to group memory, through a cast to the private pointer that the
; calling convention wants. The callee is given a generic one.
;
; RUN: %opt -passes=warpstack -S %s | FileCheck %s

target triple = "amdgcn-amd-amdhsa"

@shared = internal addrspace(3) global i64 poison

declare void @use(ptr)

define internal void @make(ptr addrspace(5) %result, i64 %count) noinline {
  %array = alloca i8, i64 %count, addrspace(5)
  %generic = addrspacecast ptr addrspace(5) %array to ptr
  call void @use(ptr %generic)
  store i64 %count, ptr addrspace(5) %result
  ret void
}

; CHECK: call void @make{{.*}}(ptr addrspacecast (ptr addrspace(3) @shared to ptr),
define amdgpu_kernel void @kernel(i64 %count) {
  %private = addrspacecast ptr addrspace(3) @shared to ptr addrspace(5)
  %array = alloca i8, i64 %count, addrspace(5)
  store volatile i8 0, ptr addrspace(5) %array
  call void @make(ptr addrspace(5) %private, i64 %count)
  ret void
}
