// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The entry refuses a launch block that cannot serve the launch. The runtime
// writes none such, but it reuses one that the kernel has spoiled.
//
// RUN: %cc -O2 %s -o %t && %run -- %t 8 3 | grep -x ok
// RUN: %fails %run -- %t 8 2 2>&1 | FileCheck %s --check-prefix=WARPS
// WARPS: was launched with 3 warps a block and stacks for 2
//
// RUN: %run -- %t 4 2 | grep -x ok
// RUN: %fails %run -- %t 4 1 2>&1 | FileCheck %s --check-prefix=SLOTS
// SLOTS: needs stacks for 2 blocks and was given 1
//
// RUN: %fails %run -- %t 0 48 2>&1 | FileCheck %s --check-prefix=SHORT
// SHORT: this image needs a warpstack runtime for entry ABI version 2

#include "check.h"

// The entry's record for the wave starts with the launch block's address.
#pragma omp declare target
char **__warpstack_wave(void);
#pragma omp end declare target
// The host's copy of the region refers to it too.
asm(".set __warpstack_wave, main");

int main(int argc, char **argv) {
  int offset = atoi(argv[1]), value = atoi(argv[2]);
  for (int launch = 0; launch < 2; launch++) {
#pragma omp target teams distribute num_teams(2) thread_limit(3)
    for (int team = 0; team < 2; team++) {
      // The other workgroup may not have started, and must not see it yet.
      static int started;
      if (__atomic_add_fetch(&started, 1, __ATOMIC_SEQ_CST) == 2)
        *(int *)(*__warpstack_wave() + offset) = value;
    }
  }
  puts("ok");
}
