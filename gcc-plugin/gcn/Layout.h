// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// How a wave's stack is divided, and where checks find its limit.
//
//   end     the wave's abi::GcnWave          |
//           newlib's state                   | reserved
//           the team's task                  |
//           the red zone                     |
//   limit   frames, growing up               what messages call available
//   base
//
// A worker wave runs on top of a frame of libgomp's, and its limit is higher by
// as much. GCC never allocates s11, so that holds the low half of the limit.
#pragma once

#include "entry-abi/GcnWave.h"
#include "gcc-plugin/gcn/libraries/Measures.h"

#include <algorithm>

namespace warpstack::gcc::gcn {

constexpr uint64_t WaveSize = 64;
/// The part of the red zone that the report of an overflow runs in.
constexpr uint64_t ReportBytes = 8192;

/// What a stack that grows adds to its red zone, for taking a segment from
/// there. The slice's abi::Segment is at its top.
constexpr uint64_t GrowthBytes = 6144;

// Fields of an HSA dispatch packet. A workgroup is 1 by 64 by its threads.
constexpr uint64_t PacketWorkgroups = 12;
constexpr uint64_t PacketThreads = 20;
constexpr uint64_t PacketPrivateBytes = 24;

/// Checks compare signed 32-bit numbers, which a wrapped address cannot fool.
constexpr uint64_t MostAvailableBytes = 0x7fff0000;

/// From the top of the red zone to the wave's record.
inline uint64_t stateBytes(const Measures &libraries) {
  return abi::GcnTaskBytes + libraries.newlibBytes;
}

/// The prebuilt libraries have no checks, so their deepest chain of frames must
/// fit the red zone.
inline uint64_t reservedBytes(const Measures &libraries, uint64_t chainBytes) {
  return libraries.workerBytes + std::max(chainBytes, ReportBytes) +
         stateBytes(libraries) + sizeof(abi::GcnWave);
}

} // namespace warpstack::gcc::gcn
