// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "gcc-plugin/gcn/Entry.h"

#include "gcc-plugin/gcn/Layout.h"
#include "gcc-plugin/gcn/Support.h"

#include <algorithm>

namespace warpstack::gcc::gcn {
namespace {

/// What GCC declares for any kernel that makes a call.
constexpr uint64_t ScalarRegisters = 62;
constexpr uint64_t VectorRegisters = 24;
/// A wave's segment is a 13-bit count of KiB.
constexpr uint64_t MostPrivateBytes = (8 << 20) - 1024;

/// A number that both the descriptor and the metadata give.
struct Property {
  std::string_view directive;
  std::string_view key;
};
constexpr Property PrivateBytesALane = {".amdhsa_private_segment_fixed_size",
                                        ".private_segment_fixed_size:"};
constexpr Property Scalars = {".amdhsa_next_free_sgpr", ".sgpr_count:"};
constexpr Property Vectors = {".amdhsa_next_free_vgpr", ".vgpr_count:"};
constexpr Property WaveOffset = {
    ".amdhsa_system_sgpr_private_segment_wavefront_offset", {}};

uint64_t read(const Function &kernel, Property property) {
  auto line = std::ranges::find(kernel.header, property.directive, &Line::word);
  if (line == kernel.header.end() || line->operands.empty())
    return 0;
  return toInteger(line->operands[0]).value_or(0);
}

void change(Function &kernel, Property property, uint64_t value) {
  for (Line &line : kernel.header)
    if (!line.word.empty() &&
        (line.word == property.directive || line.word == property.key))
      line.text = line.text.substr(0, line.text.find('.')) + line.word + " " +
                  std::to_string(value) + "\n";
}

void raise(Function &kernel, Property property, uint64_t least) {
  if (read(kernel, property) < least)
    change(kernel, property, least);
}

/// GCC's prologue sets the frame pointer and then the stack pointer. The labels
/// in it stay, for the debugging information.
bool removePrologue(Function &kernel) {
  for (Line &line : kernel.body) {
    if (!line.isInstruction())
      continue;
    std::string target = line.operands.empty() ? "" : line.operands[0];
    line = {};
    if (target == "s17" || target == "s[16:17]")
      return true;
    if (target != "s14" && target != "s15" && target != "s16")
      break;
  }
  return false;
}

/// `routine` gives the stack's base.
std::string enter(Function &kernel, const char *routine, uint64_t reservedBytes,
                  Checks &checks) {
  if (!read(kernel, WaveOffset) || !removePrologue(kernel))
    reportError(*kernel.source,
                "its prologue has a form that the plugin does not know");
  raise(kernel, Scalars, ScalarRegisters);
  raise(kernel, Vectors, VectorRegisters);
  std::string text =
      fill(R"(
	s_mov_b32 s28, <reserved>
<call>	s_mov_b64 s[14:15], s[24:25]
	s_mov_b64 s[16:17], s[24:25]
)",
           {{"reserved", reservedBytes}, {"call", call(routine)}});
  if (kernel.frameBytes == 0)
    return text;
  return text + checks.checkFrame(kernel) +
         fill(R"(
	s_add_u32 s16, s16, <bytes>
	s_addc_u32 s17, s17, 0
)",
              {{"bytes", kernel.frameBytes}});
}

} // namespace

std::string enterFromLaunch(Function &kernel, uint64_t reservedBytes,
                            Checks &checks) {
  change(kernel, PrivateBytesALane, 0);
  change(kernel, WaveOffset, 0);
  return enter(kernel, EnterLaunchSymbol, reservedBytes, checks);
}

std::string enterPrivateSegment(Function &kernel, const StackNeed &need,
                                uint64_t reservedBytes, Checks &checks) {
  constexpr uint64_t Granule = WaveSize * abi::StackAlignment;
  uint64_t bytes = std::min(need.knownBytes, MostPrivateBytes) + reservedBytes;
  // What GCC alone gives, or -mstack-size, is then for what is not known.
  if (need.unbounded)
    bytes += read(kernel, PrivateBytesALane) * WaveSize;
  bytes = std::min((bytes + Granule - 1) / Granule * Granule, MostPrivateBytes);
  raise(kernel, PrivateBytesALane, bytes / WaveSize);
  return enter(kernel, EnterPrivateSymbol, reservedBytes, checks);
}

} // namespace warpstack::gcc::gcn
