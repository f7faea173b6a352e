// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The room that is left is s11 - s16. It is negative where a library has run
// into the red zone and then calls checked code.
#include "gcc-plugin/gcn/Checks.h"

#include "gcc-plugin/gcn/Support.h"

#include <algorithm>

namespace warpstack::gcc::gcn {
namespace {

/// Whether a branch from anywhere in the body reaches its cold paths.
bool reachesItsEnd(const Function &function) {
  constexpr size_t BranchBytes = 128 << 10;
  constexpr size_t MostBytesALine = 12;
  constexpr size_t MostBytesACheck = 96;
  size_t bytes = MostBytesACheck;
  for (const Line &line : function.body) {
    if (line.word == ".section" || line.word == ".text")
      return false;
    bytes += line.word == AllocationMark ? MostBytesACheck : MostBytesALine;
  }
  return bytes < BranchBytes;
}

std::string_view firstLocation(const Function &function) {
  auto found = std::ranges::find(function.header, ".loc", &Line::word);
  return found == function.header.end() ? std::string_view() : found->text;
}

} // namespace

std::string Checks::failIfSet(Function &function, bool isNear,
                              const std::string &missing,
                              std::string_view location) {
  std::string label = ".Lwarpstack" + std::to_string(labels++);
  std::string report = missing +
                       loadAddress(26, sites.add(*function.source, location)) +
                       jump(OverflowSymbol);
  if (!isNear)
    return "\ts_cbranch_scc0 " + label + "\n" + report + label + ":\n";
  function.coldPaths += label + ":\n" + report;
  return "\ts_cbranch_scc1 " + label + "\n";
}

// Nothing is live in s22 or scc as a function starts.
std::string Checks::checkFrame(Function &function) {
  std::string compare = fill(R"(
	s_sub_u32 s22, s11, s16
	s_cmp_lt_i32 s22, <bytes>
)",
                             {{"bytes", function.frameBytes}});
  std::string missing = fill(R"(
	s_sub_u32 vcc_lo, <bytes>, s22
	s_mov_b32 vcc_hi, 0
)",
                             {{"bytes", function.frameBytes}});
  return compare + failIfSet(function, reachesItsEnd(function), missing,
                             firstLocation(function));
}

// The frame has been checked, so here the room is not negative.
void Checks::checkAllocations(Function &function) {
  bool isNear = reachesItsEnd(function);
  std::string_view location = firstLocation(function);
  for (Line &line : function.body) {
    if (line.word == ".loc")
      location = line.text;
    if (line.word != AllocationMark)
      continue;
    std::initializer_list<Field> fields = {{"room", line.operands.at(0)},
                                           {"pointer", line.operands.at(1)},
                                           {"low", line.operands.at(2)},
                                           {"high", line.operands.at(3)}};
    // scc is the borrow of the room less the size.
    line.text = fill(R"(
	s_sub_u32 <room>, s11, <pointer>
	s_cmp_lt_u32 <room>, <low>
	s_subb_u32 <room>, 0, <high>
)",
                     fields) +
                failIfSet(function, isNear,
                          fill(R"(
	s_sub_u32 <room>, s11, <pointer>
	s_sub_u32 vcc_lo, <low>, <room>
	s_subb_u32 vcc_hi, <high>, 0
)",
                               fields),
                          location);
  }
}

std::string Checks::definitions() const {
  std::string text;
  for (const Record &site : sites.records())
    text += defineConstant(site, /*global=*/false);
  return text;
}

} // namespace warpstack::gcc::gcn
