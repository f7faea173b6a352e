// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// GCC's prologue stays: it unpacks the work-item's numbers, and finds the stack
// that libgomp gives. GCC never allocates s7 to s11, so s[8:9] holds the
// address of the wave's record, and s10 whether newlib's state is set up.
#include "gcc-plugin/gcn/Convention.h"
#include "gcc-plugin/gcn/Layout.h"
#include "gcc-plugin/gcn/Support.h"

namespace warpstack::gcc::gcn {
namespace {

/// Where libgomp's kernarg segment has the bytes of a wave's stack.
constexpr uint64_t StackBytesOffset = 52;

constexpr char TakeResult[] = R"(	v_readlane_b32 s24, v8, 0
	v_readlane_b32 s25, v9, 0
)";

constexpr char GiveResult[] = R"(	v_writelane_b32 v8, s24, 0
	v_writelane_b32 v9, s25, 0
	s_nop 1
	s_setpc_b64 s[18:19]
)";

constexpr char FindWave[] = "\ts_mov_b64 s[24:25], s[8:9]\n";

/// The body may use the prologue's values, such as its copy of the thread.
constexpr char Save[] = R"(	s_mov_b64 s[36:37], s[24:25]
	s_mov_b64 s[38:39], s[26:27]
)";
constexpr char Restore[] = R"(	s_mov_b64 s[24:25], s[36:37]
	s_mov_b64 s[26:27], s[38:39]
)";

/// Moves the prologue to the header.
bool passPrologue(Function &kernel) {
  bool hasLow = false, hasHigh = false;
  for (auto line = kernel.body.begin(); line != kernel.body.end(); ++line) {
    if (line->word == "s_swappc_b64" ||
        line->word.find("branch") != std::string::npos ||
        line->word.find("store") != std::string::npos)
      break;
    if (!line->isInstruction() || line->operands.empty())
      continue;
    hasLow |= line->operands[0] == "s16" || line->operands[0] == "s[16:17]";
    hasHigh |= line->operands[0] == "s17" || line->operands[0] == "s[16:17]";
    if (hasLow && hasHigh) {
      kernel.header.insert(kernel.header.end(), kernel.body.begin(), line + 1);
      kernel.body.erase(kernel.body.begin(), line + 1);
      return true;
    }
  }
  return false;
}

/// The stock stack starts where the stack pointer was before GCC's prologue.
void takeFrameBack(Function &kernel, const StackNeed *need, uint64_t) {
  if (need)
    for (const Line &line : parse(fill(R"(
	s_sub_u32 s16, s16, <bytes>
	s_subb_u32 s17, s17, 0
)",
                                       {{"bytes", kernel.frameBytes}})))
      kernel.header.push_back(line);
}

// newlib's own looks at the end of the stack that libgomp gives.
//
//   struct _reent *state = (char *)wave - newlibBytes;
//   return isSetUp++ ? state : memcpy(state, &_impure_data, sizeof *state);
std::string findNewlibState(const Measures &libraries) {
  return fill(R"(
	s_sub_u32 s24, s8, <below>
	s_subb_u32 s25, s9, 0
	s_cmp_eq_u32 s10, 0
	s_cbranch_scc1 1f
<result>1:
	s_mov_b32 s10, 1
<source>	s_mov_b64 s[28:29], <bytes>
<copy>)",
              {{"below", libraries.newlibBytes},
               {"result", GiveResult},
               {"source", loadAddress(26, "_impure_data")},
               {"bytes", libraries.newlibRecordBytes},
               {"copy", jump("memcpy")}});
}

std::string writeRoutines(const Measures &libraries) {
  return defineFunction(WaveSymbol, std::string(FindWave) + GiveResult) +
         defineFunction("__getreent", findNewlibState(libraries));
}

} // namespace

Convention globalStackConvention() {
  return {.packet = "s[0:1]",
          .arguments = "s[4:5]",
          .workgroup = "s6",
          .takeResult = TakeResult,
          .findWave = FindWave,
          .keepWave = "\ts_mov_b64 s[8:9], s[22:23]\n\ts_mov_b32 s10, 0\n",
          .findWaveAside = "\ts_mov_b64 s[22:23], s[8:9]\n",
          .setLimit = "\ts_mov_b32 s11, <limit>\n",
          .findStockStack = fill(R"(
	s_load_dword s26, s[4:5], <offset>
	s_mov_b64 s[24:25], s[16:17]
	s_waitcnt lgkmcnt(0)
)",
                                 {{"offset", StackBytesOffset}}),
          .save = Save,
          .restore = Restore,
          .remedy = "For an untagged kernel, set GCN_STACK_SIZE to more bytes. "
                    "Its image's constructors and destructors have 1 MiB.",
          .sizesStockStack = false,
          .openEntry = passPrologue,
          .sizeStockStack = takeFrameBack,
          .writeRoutines = writeRoutines};
}

} // namespace warpstack::gcc::gcn
