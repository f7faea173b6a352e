// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The grid of an OpenMP region, by the stock plugin's rules.
#pragma once

#include "runtime-stubs/adapters/libgomp/Interface.h"

namespace warpstack::gomp {

/// `requests` is libgomp's list of the region's clauses, ended by null.
Geometry chooseGeometry(void **requests, const StockKernel &kernel,
                        const DeviceProperties &device,
                        uint32_t registersPerMultiprocessor);

/// The shared memory that a team gets for its low-latency allocations.
uint32_t sharedPoolBytes();

} // namespace warpstack::gomp
