// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// libgomp 12's barriers cannot wake a thread for a task. On nvptx they lose
// count of those that sleep. On amdgcn a thread that makes a task enters the
// hardware's barrier, and so waits for threads that may be waiting for it.
//
// A program that makes tasks defines all that libgomp's bar.o does, as calls of
// runtime-stubs/device/gcc/workarounds/Barriers.cpp. The linker then leaves
// that member out.
#pragma once

#include "gcc-plugin/core/Unit.h"

namespace warpstack::gcc {

bool makesTasks(const Unit &unit);
/// Later releases reset a barrier's count only after they have let the threads
/// go. One that is quick may then take itself for the last at the next, and
/// free the record of a loop that others still run.
bool endsSharedWork(const Unit &unit);

std::string writeNvptxBarriers();
std::string writeAmdgcnBarriers();

} // namespace warpstack::gcc
