// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Under OMP_TARGET_OFFLOAD=mandatory, libgomp settles the default device only
// as it first looks for devices. Threads that a parallel region has started by
// then keep the mark for "not settled", and find no device.
#pragma once

namespace warpstack {

/// For the start of a construct that was given this device.
void settleDefaultDevice(int device);

} // namespace warpstack
