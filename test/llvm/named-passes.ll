; SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
; Each pass can be run, printed, skipped and traced by its name.
;
; PRINT: IR Dump After warpstack-soft-stacks
; RUN: %opt -passes=warpstack-soft-stacks -S %s | FileCheck %s --check-prefix=ALONE
; ALONE: @kernel(i32 %count, i64 %stack.base
;
; DEFINE: %{all} = %opt -passes=warpstack -disable-output %s
; RUN: %{all} -print-after=warpstack-soft-stacks 2>&1 \
; RUN:   | FileCheck %s --check-prefixes=PRINT,ALONE --implicit-check-not="IR Dump"
;
; RUN: %opt -passes=warpstack -opt-bisect-limit=1 -S %s 2>&1 \
; RUN:   | FileCheck %s --check-prefix=BISECT
; BISECT: running pass (1) warpstack-check-input
; BISECT: NOT running pass ({{[0-9]+}}) warpstack-soft-stacks
; BISECT: @kernel(i32 %count) {
;
; RUN: %{all} -debug-only=warpstack-c-library,warpstack-soft-stacks 2>&1 \
; RUN:   | FileCheck %s --check-prefix=DEBUG --implicit-check-not=warpstack-prepare
; DEBUG: warpstack-c-library: defines strlen
; DEBUG: warpstack-soft-stacks: kernel gets an entry
;
; RUN: %{all} -stats 2>&1 | FileCheck %s --check-prefix=STATS
; STATS: 1 warpstack-soft-stacks - Kernels that got an entry
;
; RUN: %{all} 2>&1 | count 0

target triple = "nvptx64-nvidia-cuda"

declare i64 @strlen(ptr)

define ptx_kernel void @kernel(i32 %count) {
  %array = alloca i8, i32 %count
  %length = call i64 @strlen(ptr %array)
  store volatile i64 %length, ptr %array
  ret void
}
