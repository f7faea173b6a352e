// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// After a kernel's prologue only newlib reads s0, s1 and s11: its state ends at
// s[0:1] + s11 + the private segment's size. So s[0:1] holds whatever makes
// that sum the address of the wave's record.
#include "gcc-plugin/gcn/Convention.h"
#include "gcc-plugin/gcn/Descriptor.h"
#include "gcc-plugin/gcn/Layout.h"
#include "gcc-plugin/gcn/Support.h"

namespace warpstack::gcc::gcn {
namespace {

/// A wave's segment is a 13-bit count of KiB.
constexpr uint64_t MostPrivateBytes = (8 << 20) - 1024;

constexpr Property PrivateBytesALane = {".amdhsa_private_segment_fixed_size",
                                        ".private_segment_fixed_size:"};
constexpr Property WaveOffset = {
    ".amdhsa_system_sgpr_private_segment_wavefront_offset"};

/// Gives the bytes of a wave's private segment in s26.
std::string readPrivateBytes() {
  return fill(R"(
	s_load_dword s26, s[4:5], <offset>
	s_waitcnt lgkmcnt(0)
	s_mul_i32 s26, s26, <lanes>
)",
              {{"offset", PacketPrivateBytes}, {"lanes", WaveSize}});
}

/// The upper bits of s1 are not the address's.
constexpr char AddWaveOffset[] = R"(	s_and_b32 s25, s1, 0xffff
	s_add_u32 s24, s0, s11
	s_addc_u32 s25, s25, 0
)";

constexpr char AddPrivateBytes[] = R"(	s_add_u32 s24, s24, s26
	s_addc_u32 s25, s25, 0
)";

std::string findWave() {
  return readPrivateBytes() + AddWaveOffset + AddPrivateBytes;
}

constexpr char KeepWave[] = R"(	s_sub_u32 s0, s22, s26
	s_subb_u32 s1, s23, 0
	s_sub_u32 s0, s0, s11
	s_subb_u32 s1, s1, 0
)";

std::string findWaveAside() {
  return fill(R"(
	s_load_dword s13, s[4:5], <offset>
	s_and_b32 s23, s1, 0xffff
	s_add_u32 s22, s0, s11
	s_addc_u32 s23, s23, 0
	s_waitcnt lgkmcnt(0)
	s_mul_i32 s13, s13, <lanes>
	s_add_u32 s22, s22, s13
	s_addc_u32 s23, s23, 0
)",
              {{"offset", PacketPrivateBytes}, {"lanes", WaveSize}});
}

constexpr char SetLimit[] = R"(	s_add_u32 s0, s0, s11
	s_addc_u32 s1, s1, 0
	s_mov_b32 s11, <limit>
	s_sub_u32 s0, s0, s11
	s_subb_u32 s1, s1, 0
)";

/// GCC's prologue sets the frame pointer and then the stack pointer. The labels
/// in it stay, for the debugging information.
bool removePrologue(Function &kernel) {
  for (Line &line : kernel.body) {
    if (!line.isInstruction())
      continue;
    std::string target = line.operands.empty() ? "" : line.operands[0];
    line = {};
    if (target == "s17" || target == "s[16:17]")
      return read(kernel, WaveOffset);
    if (target != "s14" && target != "s15" && target != "s16")
      break;
  }
  return false;
}

void sizePrivateSegment(Function &kernel, const StackNeed *need,
                        uint64_t reservedBytes) {
  if (!need) {
    change(kernel, PrivateBytesALane, 0);
    return change(kernel, WaveOffset, 0);
  }
  constexpr uint64_t Granule = WaveSize * abi::StackAlignment;
  uint64_t bytes = std::min(need->knownBytes, MostPrivateBytes) + reservedBytes;
  // What GCC alone gives, or -mstack-size, is then for what is not known.
  if (need->unbounded)
    bytes += read(kernel, PrivateBytesALane) * WaveSize;
  bytes = std::min((bytes + Granule - 1) / Granule * Granule, MostPrivateBytes);
  raise(kernel, PrivateBytesALane, bytes / WaveSize);
}

std::string writeRoutines(const Measures &) {
  return defineFunction(WaveSymbol, findWave() + Return);
}

} // namespace

Convention privateSegmentConvention() {
  return {.packet = "s[4:5]",
          .arguments = "s[8:9]",
          .workgroup = "s10",
          .takeResult = "",
          .findWave = findWave(),
          .keepWave = readPrivateBytes() + KeepWave,
          .findWaveAside = findWaveAside(),
          .setLimit = SetLimit,
          .findStockStack = readPrivateBytes() + AddWaveOffset,
          .save = "",
          .restore = "",
          .remedy = "Its stack is the private segment. For an OpenACC or "
                    "untagged kernel, link with a larger "
                    "-foffload-options=amdgcn-amdhsa=-mstack-size=BYTES.",
          .sizesStockStack = true,
          .openEntry = removePrologue,
          .sizeStockStack = sizePrivateSegment,
          .writeRoutines = writeRoutines};
}

} // namespace warpstack::gcc::gcn
