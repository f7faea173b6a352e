; SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
; `walk` compares its own value with that of a deeper call, which LLVM 22 takes
; for the same.
;
; DEFINE: %{optimize} = %opt -S %t.ll \
; DEFINE:   -passes=warpstack-recursive-functions,openmp-opt,warpstack-drop-shields
; RUN: %opt -S %s -o %t.ll %if nvptx %{ -mtriple=nvptx64 %} %else %{ -mtriple=amdgcn-amd-amdhsa %}
; RUN: %{optimize} | FileCheck %s --implicit-check-not=nobuiltin
; CHECK: store volatile i64 %returned
; CHECK: store volatile i1 %same
;
; `inner` reads what a deeper call of itself has written. `store-forwarding`
; cures that too, so it is off here.
;
; RUN: env WARPSTACK_NO_WORKAROUND="store-forwarding,${WARPSTACK_NO_WORKAROUND:-}" \
; RUN:   %{optimize} | FileCheck %s --implicit-check-not=undef,
; FAULT: store volatile (i64 undef|i1 true)

define void @outer(ptr addrspace("A") %sink, i32 %depth) {
entry:
  %deeper = icmp sgt i32 %depth, 0
  br i1 %deeper, label %recurse, label %done
recurse:
  call void @outer(ptr addrspace("A") %sink, i32 0)
  br label %done
done:
  %rest = add i32 %depth, 3
  call void @inner(ptr addrspace("A") %sink, ptr addrspace("A") %sink, i32 %rest)
  ret void
}

define void @inner(ptr addrspace("A") %out, ptr addrspace("A") %sink, i32 %depth) {
entry:
  %result = alloca [80 x i8], align 16, addrspace("A")
  store i32 0, ptr addrspace("A") %sink
  %deeper = icmp sgt i32 %depth, 1
  br i1 %deeper, label %recurse, label %done
recurse:
  call void @inner(ptr addrspace("A") %result, ptr addrspace("A") %sink, i32 0)
  %returned = load i64, ptr addrspace("A") %result
  store volatile i64 %returned, ptr addrspace("A") %sink
  br label %done
never:
  call void @outer(ptr addrspace("A") %out, i32 0)
  br label %done
done:
  store i64 7, ptr addrspace("A") %out
  ret void
}

define internal i32 @walk(ptr %input, i32 %depth) {
entry:
  %own = load volatile i32, ptr %input
  %deeper = icmp sgt i32 %depth, 0
  br i1 %deeper, label %recurse, label %done
recurse:
  %rest = add i32 %depth, -1
  %other = call i32 @walk(ptr %input, i32 %rest)
  %same = icmp eq i32 %other, %own
  store volatile i1 %same, ptr %input
  br label %done
done:
  ret i32 %own
}

define i32 @startWalk(ptr %input, i32 %depth) {
  %result = call i32 @walk(ptr %input, i32 %depth)
  ret i32 %result
}

define void @start(ptr addrspace("A") %sink, i32 %depth) {
  call void @outer(ptr addrspace("A") %sink, i32 %depth)
  ret void
}

!llvm.module.flags = !{!0, !1}
!0 = !{i32 7, !"openmp", i32 51}
!1 = !{i32 7, !"openmp-device", i32 51}
