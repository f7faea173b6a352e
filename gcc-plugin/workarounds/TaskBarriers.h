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

std::string writeNvptxBarriers();
std::string writeAmdgcnBarriers();

} // namespace warpstack::gcc
