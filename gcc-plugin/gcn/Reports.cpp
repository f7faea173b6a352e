// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// With a launch block a report goes to the fault record. Without one it goes to
// libgomp's console, and ends in newlib's abort: a trap would lose the text.
#include "gcc-plugin/gcn/Reports.h"

#include "entry-abi/LaunchBlock.h"
#include "gcc-plugin/gcn/Assembly.h"
#include "gcc-plugin/gcn/Layout.h"
#include "gcc-plugin/gcn/Support.h"

namespace warpstack::gcc::gcn {
namespace {

/// Defined in runtime-stubs/device/gcc/Report.cpp.
constexpr char ReportSymbol[] = "__warpstack_report_fault";
constexpr char SpareStackSymbol[] = "__warpstack_spare_stack";
constexpr char ElectionSymbol[] = "__warpstack_console_election";

std::string defineString(const char *symbol, const std::string &text) {
  return defineConstant({symbol, text + '\0'}, /*global=*/false);
}

std::string defineZeros(const char *symbol, uint64_t bytes) {
  return fill(R"(
	.local <symbol>
	.comm <symbol>, <bytes>, 16
)",
              {{"symbol", symbol}, {"bytes", bytes}});
}

/// Prints the string at s[38:39].
std::string printString() {
  return fill(R"(
	s_mov_b64 s[24:25], s[38:39]
<length>	s_mov_b64 s[28:29], s[24:25]
	s_mov_b64 s[26:27], s[38:39]
	s_mov_b32 s24, 2
<write>)",
              {{"length", call("strlen")}, {"write", call("write")}});
}

std::string printString(const char *symbol) {
  return loadAddress(38, symbol) + printString();
}

/// Takes the launch block in s[24:25], the kind in s26, needed in s[28:29],
/// available in s34 and the site in s[36:37]. The last two go on the stack.
std::string reportFault() {
  return fill(R"(
	s_mov_b64 exec, 1
	v_mov_b32 v4, s16
	v_mov_b32 v5, s17
	v_mov_b32 v6, s36
	v_mov_b32 v7, s37
	v_mov_b32 v8, s34
	v_mov_b32 v9, 0
	flat_store_dwordx4 v[4:5], v[6:9]
	s_waitcnt vmcnt(0) lgkmcnt(0)
	s_add_u32 s16, s16, 16
	s_addc_u32 s17, s17, 0
<report>)",
              {{"report", jump(ReportSymbol)}});
}

/// The first wave to come prints the site in s[36:37], and the others just end.
std::string printOverflow() {
  return loadAddress(2, ElectionSymbol) +
         fill(R"(
	v_mov_b32 v4, s2
	v_mov_b32 v5, s3
	v_mov_b32 v6, 1
	flat_atomic_swap v6, v[4:5], v6 glc
	s_waitcnt vmcnt(0) lgkmcnt(0)
	v_readlane_b32 s2, v6, 0
	s_cmp_eq_u32 s2, 0
	s_cbranch_scc1 1f
	s_endpgm
1:
<before>	s_mov_b64 s[38:39], s[36:37]
<site><after><abort>)",
              {{"before", printString("__warpstack_overflow_text")},
               {"site", printString()},
               {"after", printString("__warpstack_remedy_text")},
               {"abort", call("abort")}});
}

// Other waves may still read this one's frames, so the report runs above them.
std::string reportOverflow(bool hasRecord) {
  static_assert(offsetof(abi::GcnWave, stackBytes) == 8);
  std::string text = fill(
      R"(
	s_mov_b64 s[32:33], vcc
	s_mov_b64 s[36:37], s[26:27]
<findWave>	s_sub_u32 s16, s24, <below>
	s_subb_u32 s17, s25, 0
	s_mov_b64 exec, 1
)",
      {{"findWave", call(WaveSymbol)}, {"below", NewlibBytes + ReportBytes}});
  if (hasRecord)
    text += fill(R"(
	v_mov_b32 v4, s24
	v_mov_b32 v5, s25
	flat_load_dwordx4 v[6:9], v[4:5]
	s_waitcnt vmcnt(0) lgkmcnt(0)
	v_readlane_b32 s24, v6, 0
	v_readlane_b32 s25, v7, 0
	v_readlane_b32 s34, v8, 0
	s_cmp_eq_u64 s[24:25], 0
	s_cbranch_scc1 1f
	s_mov_b32 s26, <kind>
	s_add_u32 s28, s32, s34
	s_addc_u32 s29, s33, 0
<report>1:
)",
                 {{"kind", abi::StackOverflow}, {"report", reportFault()}});
  return text + printOverflow();
}

/// All waves see the same launch, so the first speaks for them.
std::string takeSpareStack() {
  return fill(R"(
	v_readlane_b32 s2, v2, 0
	s_or_b32 s2, s2, s10
	s_cbranch_scc0 1f
	s_endpgm
1:
<address>	s_mov_b32 s26, <bytes>
	s_mov_b32 s28, <bytes>
<adopt>	s_mov_b64 s[16:17], s[24:25]
)",
              {{"address", loadAddress(24, SpareStackSymbol)},
               {"bytes", ReportBytes},
               {"adopt", call(AdoptStackSymbol)}});
}

std::string refuseLaunch() {
  return takeSpareStack() + loadAddress(36, "__warpstack_entry_text") +
         fill(R"(
	s_mov_b64 s[24:25], s[30:31]
	s_mov_b32 s26, s32
	s_mov_b32 s28, s33
	s_mov_b32 s29, 0
)",
              {}) +
         reportFault();
}

std::string refuseRuntime() {
  return "\ts_mov_b64 s[30:31], 0\n" + takeSpareStack() +
         printString("__warpstack_runtime_text") + call("abort");
}

} // namespace

std::string writeReports(const Options &options) {
  std::string text =
      defineZeros(ElectionSymbol, 4) +
      defineString("__warpstack_overflow_text",
                   "warpstack: stack overflow in function ") +
      defineString("__warpstack_remedy_text",
                   "\n  Its stack is the private segment. For an OpenACC or "
                   "untagged kernel, link with a larger "
                   "-foffload-options=amdgcn-amdhsa=-mstack-size=BYTES.\n") +
      defineFunction(OverflowSymbol,
                     reportOverflow(options.launchBringsStacks()));
  if (!options.launchBringsStacks())
    return text;
  return text + defineZeros(SpareStackSymbol, ReportBytes) +
         defineString("__warpstack_entry_text", "entry") +
         defineString("__warpstack_runtime_text",
                      "warpstack: this image needs a warpstack runtime for "
                      "entry ABI version " +
                          std::to_string(abi::CurrentVersion) +
                          "; link the program with `warpstack cc`\n") +
         defineFunction(RefuseLaunchSymbol, refuseLaunch()) +
         defineFunction(NoRuntimeSymbol, refuseRuntime());
}

} // namespace warpstack::gcc::gcn
