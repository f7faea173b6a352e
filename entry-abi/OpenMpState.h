// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The state of LLVM's OpenMP runtime on a device, as far as the workarounds
// know it. The passes compare it with the module's before they rely on it.
#pragma once

#include <stdint.h>

// Macros, since an asm label must be a literal.
#define WARPSTACK_OPENMP_TEAM "_ZN4ompx5state9TeamStateE"
#define WARPSTACK_OPENMP_THREADS "_ZN4ompx5state12ThreadStatesE"
#define WARPSTACK_OPENMP_IS_SPMD "IsSPMDMode"
#define WARPSTACK_OPENMP_POP_STATE "_ZN4ompx5state19resetStateForThreadEj"

namespace warpstack::abi::openmp {

/// OpenMP's internal control variables.
struct Controls {
  uint32_t threads, level, others[5];
};

struct Team {
  Controls controls;
  /// The threads of the outermost region. Zero stands for all.
  uint32_t size;
  uint32_t hasThreadStates;
  void *region;
};

/// What a thread has in place of its team's controls, in a task or in a region
/// that it runs alone.
struct Thread {
  Controls controls;
  Thread *outer;
};

/// Comes before a task's descriptor, in the frame that starts the task.
struct alignas(16) TaskHeader {
  Thread state;
  uint32_t flags;
  bool isRunning, hasAnotherPart;
};

/// What a thread does in a parallel region that it meets.
enum class Role : uint32_t { Nested, Outermost, Idle };

} // namespace warpstack::abi::openmp
