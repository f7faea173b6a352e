; Accesses that the optimizer has cast to local memory follow a local that moves,
; however the cast reaches them.
;
; RUN: %opt -passes=warpstack -S %s | FileCheck %s --implicit-check-not='to {{.*}}addrspace(5)'

target datalayout = "e-i64:64-i128:128-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: define {{.*}}fill
; CHECK: store i8 1, ptr %
; CHECK: store i8 2, ptr %
; CHECK: call void @llvm.memset.p0.
define internal void @fill(ptr %array, <2 x i64> %offsets, i64 %count) noinline {
entry:
  %pair = getelementptr i8, ptr %array, <2 x i64> %offsets
  %locals = addrspacecast <2 x ptr> %pair to <2 x ptr addrspace(5)>
  %second = extractelement <2 x ptr addrspace(5)> %locals, i64 1
  store i8 1, ptr addrspace(5) %second
  %first = addrspacecast ptr %array to ptr addrspace(5)
  br label %loop

loop:
  %place = phi ptr addrspace(5) [ %first, %entry ], [ %next, %loop ]
  %left = phi i64 [ %count, %entry ], [ %fewer, %loop ]
  store i8 2, ptr addrspace(5) %place
  %next = getelementptr i8, ptr addrspace(5) %place, i64 1
  %fewer = sub i64 %left, 1
  %more = icmp ne i64 %fewer, 0
  br i1 %more, label %loop, label %exit

exit:
  %either = select i1 %more, ptr addrspace(5) %next, ptr addrspace(5) %second
  call void @llvm.memset.p5.i64(ptr addrspace(5) %either, i8 0, i64 %count, i1 false)
  ret void
}

define ptx_kernel void @kernel(<2 x i64> %offsets, i64 %count) {
  %array = alloca i8, i64 %count
  call void @fill(ptr %array, <2 x i64> %offsets, i64 %count)
  ret void
}
