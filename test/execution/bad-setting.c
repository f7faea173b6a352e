// A bad value ends the program, even where it might run on the host instead. An
// unknown name gets one warning.
//
// RUN: %cc -O2 %s -o %t && %passes-on-device %t
// DEFINE: %{with} = %run -- env -u OMP_TARGET_OFFLOAD
// RUN: for bad in STACK_SIZE=64KB MEMORY_LIMIT=0 HARDWARE_STACK_SIZE=3G \
// RUN:     PROFILE=yes STATS=%t.missing/file FS=disk FS_SIZE=big TRACE=all; do \
// RUN:   %fails %{with} WARPSTACK_$bad %t > %t.out 2>&1 && count 1 < %t.out && \
// RUN:   grep -F "warpstack: WARPSTACK_${bad/=/: \'}' is" %t.out || exit; done
//
// RUN: %{with} WARPSTACK_STACK_SIEZ=64K %t 2>&1 \
// RUN:   | FileCheck %s --check-prefix=NAME
// NAME: warpstack: warning: WARPSTACK_STACK_SIEZ is not a setting
// NAME-NEXT: {{^ok$}}
//
// RUN: %fails %run --memory-limit 1K -- %t 2>&1 \
// RUN:   | FileCheck %s --check-prefix=MEMORY
// MEMORY: warpstack: {{.*}}its stacks need at least {{[0-9]+}} bytes
// MEMORY-SAME: may take 1024; {{.*}}WARPSTACK_MEMORY_LIMIT

#include "check.h"

#pragma omp declare target
static int work(int id) {
  char array[id + 1];
  fill(array, id + 1, id);
  return holds(array, id + 1, id);
}
#pragma omp end declare target

MAIN_ON_THREADS(4, work)
