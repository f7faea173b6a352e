// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The HSA runtime is installed, and the machine has no AMD GPU.
//
// REQUIRES: no-amd-gpu
// RUN: %cc -O2 %s -o %t && touch %t.log
// RUN: env LD_LIBRARY_PATH=%build/test/faults:%build/lib/warpstack/sim \
// RUN:   FAULT_LOG=%t.log FAULT_STATUS=4104 FAULT_LASTS=1 FAULT_CALL=hsa_init \
// RUN:   FAULT_COUNT=1 GPUSIM_DEVICES=%arch %t 2>&1 | diff - <(echo ok)
// FAULT: GCN fatal error

#include "check.h"

#pragma omp declare target
static int works(int id) { return id >= 0; }
#pragma omp end declare target

MAIN_ON_THREADS(4, works)
