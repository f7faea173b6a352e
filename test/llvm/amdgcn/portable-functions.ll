; A function that names no processor, as those of OpenMP's device runtime do,
; gets the cures for the program's. A second run changes nothing.
;
; RUN: %opt -passes=warpstack-write-backs,warpstack-write-backs -S %s \
; RUN:   | FileCheck %s --check-prefix=RELEASE
; RUN: %if clang-22+ %{ sed s/gfx942/gfx1100/ %s \
; RUN:   | %opt -passes=warpstack-calls-after-traps -S | FileCheck %s --check-prefix=TRAP %}

target triple = "amdgcn-amd-amdhsa"

; RELEASE-LABEL: @take(
; RELEASE-NEXT: fence syncscope("agent") release
; RELEASE-NEXT: call void @llvm.amdgcn.s.waitcnt(i32 0)
; RELEASE-NEXT: atomicrmw add ptr %next, i32 1 syncscope("agent") acquire
; RELEASE-NEXT: fence syncscope("workgroup") seq_cst
; TRAP-LABEL: spent:
; TRAP-NEXT: call void @warpstack.trap()
define i32 @take(ptr %next) {
  %taken = atomicrmw add ptr %next, i32 1 syncscope("agent") seq_cst
  fence syncscope("workgroup") seq_cst
  %isSpent = icmp ugt i32 %taken, 99
  br i1 %isSpent, label %spent, label %done
spent:
  call void @llvm.trap()
  unreachable
done:
  ret i32 %taken
}

define amdgpu_kernel void @kernel(ptr %next) "target-cpu"="gfx942" {
  call i32 @take(ptr %next)
  ret void
}
