// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// How a wave's stack is divided, and where checks find its limit.
//
//   end     the wave's abi::GcnWave          |
//           newlib's state, NewlibBytes      | reserved
//           the red zone                     |
//   limit   frames, growing up               what messages call available
//   base
//
// A worker wave runs on top of a frame of libgomp's, and its limit is higher by
// as much.
//
// GCC never allocates s0, s1 or s11, and after a kernel's prologue only newlib
// reads them: its state ends at s[0:1] + s11 + the private segment's size. So
// s11 holds the low half of the limit, and s[0:1] whatever keeps that sum
// right.
#pragma once

#include "entry-abi/GcnWave.h"

#include <cstdint>
#include <string_view>

namespace warpstack::gcc::gcn {

constexpr uint64_t WaveSize = 64;
constexpr uint64_t NewlibBytes = 1872;
/// The frame of gomp_gcn_enter_kernel, to which workers return between regions.
constexpr uint64_t WorkerBytes = 2144;
/// What libgomp may put between the frames of a caller and a parallel region.
constexpr uint64_t CallbackBytes = 2304;
/// The part of the red zone that the report of an overflow runs in.
constexpr uint64_t ReportBytes = 8192;

// Fields of an HSA dispatch packet. A workgroup is 1 by 64 by its threads.
constexpr uint64_t PacketWorkgroups = 12;
constexpr uint64_t PacketThreads = 20;
constexpr uint64_t PacketPrivateBytes = 24;

/// Checks compare signed 32-bit numbers, which a wrapped address cannot fool.
constexpr uint64_t MostAvailableBytes = 0x7fff0000;

/// The prebuilt libraries have no checks. Their deepest chain of frames fits.
constexpr uint64_t redZoneBytes(std::string_view processor, bool fortran) {
  uint64_t kib = fortran ? 96 : 32;
  // Its code has fewer addressing modes, and saves more registers.
  bool isFiji = processor.empty() || processor == "fiji";
  return (isFiji ? kib * 3 / 2 : kib) * 1024;
}

constexpr uint64_t reservedBytes(std::string_view processor, bool fortran) {
  return WorkerBytes + redZoneBytes(processor, fortran) + NewlibBytes +
         sizeof(abi::GcnWave);
}

} // namespace warpstack::gcc::gcn
