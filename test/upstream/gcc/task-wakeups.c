// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// What later releases cured for NVIDIA alone.
//
// RUN: %cc -O2 %s -o %t && %passes-on-schedules %t
// FAULT: deadlock|Barrier sync failed|not responding

#include "task-barriers.c"
