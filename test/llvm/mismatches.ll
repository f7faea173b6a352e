; SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
; A workaround that does not find what it patches says so.
;
; RUN: split-file %s %t
; RUN: not %lower %t/launch.ll 2>&1 | FileCheck %s --check-prefix=LAUNCH
; LAUNCH: the workaround 'staged-copies' does not fit LLVM {{.*}}: no launch was found
;
; RUN: %if has-small-teams %{ not %lower %t/teams.ll 2>&1 \
; RUN:   | FileCheck %s --check-prefix=TEAMS %}
; TEAMS: 'small-teams' does not fit {{.*}}: the rounding of a team's size was not found
;
; RUN: %if has-dynamic-schedules %{ not %lower %t/schedule.ll 2>&1 \
; RUN:   | FileCheck %s --check-prefix=SCHEDULE %}
; SCHEDULE: 'dynamic-schedules' does not fit {{.*}}: __kmpc_dispatch_steal is unknown

;--- launch.ll
target triple = "x86_64-unknown-linux-gnu"

@.offload_maptypes = private constant [1 x i64] [i64 161]

declare void @launchAnotherWay(ptr)

define void @region() {
  call void @launchAnotherWay(ptr @.offload_maptypes)
  ret void
}

;--- teams.ll
target triple = "nvptx64-nvidia-cuda"

declare ptr @__kmpc_alloc_shared(i64)

define void @__kmpc_parallel_51() {
  ret void
}

define void @region(i64 %bytes) "target-cpu"="sm_80" {
  %shared = call ptr @__kmpc_alloc_shared(i64 %bytes)
  store volatile i8 0, ptr %shared
  ret void
}

;--- schedule.ll
target triple = "nvptx64-nvidia-cuda"

declare void @__kmpc_dispatch_steal()

define void @region() {
  call void @__kmpc_dispatch_steal()
  ret void
}
