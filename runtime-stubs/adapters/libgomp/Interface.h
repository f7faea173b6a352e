// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The interface between libgomp 12 and a device plugin, as far as the adapter
// looks into it. GCC installs no header for it.
#pragma once

#include "runtime-stubs/host/Device.h"

namespace warpstack::gomp {

/// GOMP_VERSION. Later releases change the signatures and structures below.
constexpr unsigned InterfaceVersion = 1;
/// What mkoffload registers an image with: the above, and the image's format.
constexpr unsigned ImageVersion = InterfaceVersion << 16 | 1;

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
};

/// load_image yields one for each kernel, and then one for each variable.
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
