// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The interface between libgomp and a device plugin, as far as the adapter
// looks into it. GCC installs no header for it.
#pragma once

#include "runtime-stubs/host/Device.h"

namespace warpstack::gomp {

/// The newest GOMP_VERSION that the adapter knows. Each adds arguments to a few
/// calls, which an older plugin ignores.
constexpr unsigned NewestVersion = 3;
/// From this version on, an image is registered behind its `requires` clauses,
/// and has a record of control variables.
constexpr unsigned VersionWithControls = 2;
/// From this version on, a launch gives libgomp's device code a pool in shared
/// memory, and reverse offload copies through a queue.
constexpr unsigned VersionWithPool = 3;

/// mkoffload registers an image with the interface's version above its format.
constexpr unsigned interfaceOf(unsigned imageVersion) {
  return imageVersion >> 16;
}
constexpr unsigned formatOf(unsigned imageVersion) {
  return imageVersion & 0xffff;
}
constexpr unsigned PtxFormat = 1;

// From GCC's gomp-constants.h.
constexpr int NvidiaVendor = 5;
constexpr int AmdVendor = 8;

struct PtxObject {
  const char *text;
  /// With the NUL.
  size_t size;
};

struct KernelName {
  const char *name;
  /// OpenACC's gangs, workers and vector length.
  uint16_t dimensions[3];
};

struct ImageDescriptor {
  const PtxObject *objects;
  unsigned objectCount;
  const char *const *variables;
  unsigned variableCount;
  const KernelName *kernels;
  unsigned kernelCount;
  /// Padding, in an image of an earlier version.
  unsigned indirectFunctionCount;
};

/// load_image yields one for each kernel, then one for each variable, and
/// then one for the control variables.
struct AddressRange {
  uintptr_t start;
  uintptr_t end;
};

/// What the stock plugin puts at a kernel's `start`, and gets back in `run`.
struct StockKernel {
  FunctionHandle function;
  const KernelName *name;
  int registersPerThread;
  int maxThreadsPerBlock;
};

} // namespace warpstack::gomp
