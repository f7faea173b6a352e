// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Nothing is live in s12, s13, s[20:23], vcc, exec or v[4:7] as a function
// starts or returns. In the middle of one, its marks leave only v[4:7] free.
#include "gcc-plugin/gcn/Growth.h"

#include "entry-abi/SegmentPool.h"
#include "gcc-plugin/gcn/Layout.h"
#include "gcc-plugin/gcn/Reports.h"
#include "gcc-plugin/gcn/Support.h"

#include <algorithm>

namespace warpstack::gcc::gcn {
namespace {

// Defined in runtime-stubs/device/gcc/amdgcn/Growth.cpp.
constexpr char PrepareCallSymbol[] = "__warpstack_prepare_call";
constexpr char MoveOnSymbol[] = "__warpstack_move_on";
constexpr char MoveBackSymbol[] = "__warpstack_move_back";
constexpr char LeaveRegionSymbol[] = "__warpstack_leave_region";

constexpr char CallAsideSymbol[] = "__warpstack_call_aside";
constexpr char EnterSegmentSymbol[] = "__warpstack_enter_segment";
constexpr char LeaveSegmentSymbol[] = "__warpstack_leave_segment";
constexpr char LeaveRegionSegmentSymbol[] = "__warpstack_leave_region_segment";
constexpr char LeaveKernelSymbol[] = "__warpstack_leave_kernel";
/// A word: at least what any call passes to a variadic function on the stack.
constexpr char VariadicBytesSymbol[] = "__warpstack_variadic_bytes";
/// What the libraries' own calls may pass.
constexpr uint64_t LibraryArgumentBytes = 256;

// The lanes of v6, through which a call aside is made. Those before these hold
// the registers of their own numbers.
enum Lane : unsigned {
  Arguments = 32,
  Callee = 38,
  Vcc = 40,
  Exec = 42,
  Back = 44
};
constexpr unsigned FirstArgument = 24, ArgumentWords = 6;

constexpr uint64_t RecordBytes = sizeof(abi::Segment) + sizeof(abi::GcnWayBack);
static_assert(abi::GcnSegmentAlignment == 4 * WaveSize &&
              abi::GcnSegmentAlignment <= 1U << abi::LeastGranuleShift);

std::string scalar(unsigned number) { return "s" + std::to_string(number); }

std::string toLane(uint64_t lane, const std::string &value) {
  return fill("\tv_writelane_b32 v6, <value>, <lane>\n",
              {{"value", value}, {"lane", lane}});
}

std::string fromLane(const std::string &name, uint64_t lane) {
  return fill("\tv_readlane_b32 <name>, v6, <lane>\n",
              {{"name", name}, {"lane", lane}});
}

std::string toLanes(uint64_t lane, const Wide &value) {
  return toLane(lane, value.low) + toLane(lane + 1, value.high);
}

std::string fromLanes(const Wide &names, uint64_t lane) {
  return fromLane(names.low, lane) + fromLane(names.high, lane + 1);
}

/// Calls a function of the archive, on the stack at `pointer`, which is its
/// first argument. `second` puts the next in s[22:23]. Its result comes back in
/// the lanes of the first, and only v[4:7] and scc change.
std::string callAside(const char *callee, const Wide &pointer,
                      const std::string &second, const std::string &site) {
  Wide spare = {"s22", "s23"};
  std::string text = toLanes(22, spare) + toLanes(Arguments, pointer);
  if (!site.empty())
    text += second + toLanes(Arguments + 2, spare) + loadAddress(22, site) +
            toLanes(Arguments + 4, spare);
  return text + loadAddress(22, callee) + toLanes(Callee, spare) +
         loadAddress(22, CallAsideSymbol) +
         "\ts_swappc_b64 s[22:23], s[22:23]\n" + fromLanes(spare, 22);
}

/// Stores or loads each vector register that the callee may change, below the
/// stack pointer.
std::string moveVectors(const char *pattern) {
  std::string text = "\tv_lshlrev_b32 v7, 2, v1\n\tv_mov_b32 v5, s17\n";
  uint64_t below = 0;
  for (unsigned number : {0, 3, 6, 8, 9, 10, 11, 12, 13, 14, 15})
    text += fill("\ts_sub_u32 s22, s16, <below>\n\tv_or_b32 v4, s22, v7\n",
                 {{"below", below += abi::GcnSegmentAlignment}}) +
            fill(pattern, {{"number", number}});
  return text + "\ts_waitcnt vmcnt(0) lgkmcnt(0)\n";
}

std::string defineCallAside(const Convention &convention) {
  constexpr uint64_t SavedBytes = 11 * abi::GcnSegmentAlignment;
  std::string save = toLanes(Back, {"s22", "s23"}) +
                     toLanes(Vcc, {"vcc_lo", "vcc_hi"}) +
                     toLanes(Exec, {"exec_lo", "exec_hi"});
  std::string restore =
      fromLanes({"s22", "s23"}, Exec) + "\ts_mov_b64 exec, s[22:23]\n" +
      fromLanes({"s22", "s23"}, Back) + fromLanes({"vcc_lo", "vcc_hi"}, Vcc);
  // GCC 12 also allocates s2 and s3.
  for (unsigned number = 2; number < Arguments; ++number)
    if (number < 4 || (number >= 12 && number != 22 && number != 23)) {
      save += toLane(number, scalar(number));
      restore += fromLane(scalar(number), number);
    }
  std::string arguments;
  for (unsigned word = 0; word < ArgumentWords; ++word)
    arguments += fromLane(scalar(FirstArgument + word), Arguments + word);
  return defineFunction(
      CallAsideSymbol,
      fill(R"(
<save>	s_mov_b64 exec, -1
<arguments>	s_add_u32 s16, s24, <room>
	s_and_b32 s16, s16, -<alignment>
	s_mov_b32 s17, s25
<store><callee>	s_nop 4
	s_swappc_b64 s[18:19], s[22:23]
<result>	s_mov_b64 exec, -1
<load><give>	s_nop 1
<restore>	s_nop 4
	s_setpc_b64 s[22:23]
)",
           {{"save", save},
            {"arguments", arguments},
            {"room", SavedBytes + abi::GcnSegmentAlignment - 1},
            {"alignment", abi::GcnSegmentAlignment},
            {"store", moveVectors("\tflat_store_dword v[4:5], v<number>\n")},
            {"callee", fromLanes({"s22", "s23"}, Callee)},
            {"result", convention.takeResult},
            {"load", moveVectors("\tflat_load_dword v<number>, v[4:5]\n")},
            {"give", toLanes(Arguments, {"s24", "s25"})},
            {"restore", restore}}));
}

/// Loads the segment at s22, and at the high half in v5, into the lanes of v6.
constexpr char LoadRecord[] = R"(	v_lshlrev_b32 v4, 2, v1
	v_or_b32 v4, s22, v4
	flat_load_dword v6, v[4:5]
	s_waitcnt vmcnt(0) lgkmcnt(0)
)";

// With the frame's bytes in s12, and its own way back in s[20:21]:
//
//   next = latestSegment();
//   if (!next || next->cameFrom != sp || next->limit - next->start < bytes)
//     return scc = false;
//   wayBack(next)->returnAddress = lr;
//   sp = next->start; limit = next->limit; lr = leave_segment;
std::string enterSegment(const Convention &convention) {
  return fill(
      R"(
<findWave>	s_mov_b64 exec, -1
	v_mov_b32 v4, s22
	v_mov_b32 v5, s23
	flat_load_dwordx2 v[4:5], v[4:5]
	s_waitcnt vmcnt(0) lgkmcnt(0)
	v_readlane_b32 s22, v4, 0
	s_bitcmp1_b32 s22, 0
	s_cbranch_scc0 1f
	s_sub_u32 s22, s22, <mark>
<record><cameFrom>	s_cmp_eq_u64 vcc, s[16:17]
	s_cbranch_scc0 1f
<bounds>	s_sub_u32 s23, s13, vcc_lo
	s_cmp_ge_u32 s23, s12
	s_cbranch_scc0 1f
	s_mov_b32 s16, vcc_lo
<high>	v_or_b32 v4, <wayBack>, s22
	v_mov_b32 v6, s18
	v_mov_b32 v7, s19
	flat_store_dwordx2 v[4:5], v[6:7]
<limit><return>	s_cmp_eq_u32 0, 0
1:
	s_setpc_b64 s[20:21]
)",
      {{"findWave", convention.findWaveAside},
       {"mark", abi::GcnGrownMark},
       {"record", LoadRecord},
       {"cameFrom",
        fromLanes({"vcc_lo", "vcc_hi"}, offsetof(abi::Segment, cameFrom) / 4)},
       {"bounds", fromLane("vcc_lo", offsetof(abi::Segment, start) / 4) +
                      fromLane("s13", offsetof(abi::Segment, limit) / 4)},
       {"high", fromLane("s17", offsetof(abi::Segment, start) / 4 + 1)},
       {"wayBack", sizeof(abi::Segment)},
       {"limit", fill(convention.setLimit, {{"limit", "s13"}})},
       {"return", loadAddress(18, LeaveSegmentSymbol)}});
}

/// The stack pointer is the segment's start.
std::string leaveSegment(const Convention &convention) {
  return fill(R"(
	s_mov_b64 exec, -1
	s_sub_u32 s22, s16, <bytes>
	v_mov_b32 v5, s17
)",
              {{"bytes", RecordBytes}}) +
         LoadRecord +
         fromLanes({"s16", "s17"}, offsetof(abi::Segment, cameFrom) / 4) +
         fromLanes({"s18", "s19"}, sizeof(abi::Segment) / 4) +
         fromLane("s13",
                  (sizeof(abi::Segment) + offsetof(abi::GcnWayBack, limit)) /
                      4) +
         fill(convention.setLimit, {{"limit", "s13"}});
}

uint64_t aligned(uint64_t bytes) {
  return (bytes + abi::StackAlignment - 1) & -abi::StackAlignment;
}

/// Puts the bytes of the function's arguments on the stack in s23.
std::string findArgumentBytes(const EmittedFunction &source) {
  if (!source.isVariadic)
    return fill("\ts_mov_b32 s23, <bytes>\n",
                {{"bytes", source.stackParameterBytes}});
  return loadAddress(22, VariadicBytesSymbol) +
         "\ts_load_dword s23, s[22:23], 0\n\ts_waitcnt lgkmcnt(0)\n";
}

} // namespace

std::string restartInSegment(const Function &function, const std::string &site,
                             const std::string &label,
                             const std::string &body) {
  const EmittedFunction &source = *function.source;
  std::initializer_list<Field> bytes = {{"bytes", function.frameBytes}};
  std::string arguments = findArgumentBytes(source);
  std::string prepare =
      callAside(PrepareCallSymbol, {"s16", "s17"},
                arguments + fill("\ts_mov_b32 s22, <bytes>\n", bytes), site);
  std::string enter = fill("\ts_mov_b32 s12, <bytes>\n", bytes) +
                      loadAddress(22, EnterSegmentSymbol) +
                      "\ts_swappc_b64 s[20:21], s[22:23]\n";
  if (!source.isVariadic && !source.stackParameterBytes && !source.outlined)
    return fill(R"(
<label>:
<enter>	s_cbranch_scc1 <body>
<prepare>	s_branch <label>
)",
                {{"label", label},
                 {"enter", enter},
                 {"body", body},
                 {"prepare", prepare}});
  return fill(R"(
<prepare><enter><arguments>	s_add_u32 s16, s16, s23
<back>	s_branch <body>
<label>:
<arguments>	s_sub_u32 s16, s16, s23
<leave>)",
              {{"prepare", prepare},
               {"enter", enter},
               {"arguments", arguments},
               {"back", loadAddress(18, label)},
               {"body", body},
               {"label", label},
               {"leave", jump(source.outlined ? LeaveRegionSegmentSymbol
                                              : LeaveSegmentSymbol)}});
}

// Outgoing arguments lie just below the stack pointer.
std::string moveOn(const Function &function, const Wide &pointer,
                   const Wide &bytes, const std::string &site) {
  std::initializer_list<Field> fields = {
      {"low", bytes.low},
      {"high", bytes.high},
      {"pointer", pointer.low},
      {"outgoing", aligned(function.outgoingBytes)}};
  return callAside(MoveOnSymbol, pointer,
                   fill(R"(
	s_add_u32 s22, <low>, <outgoing>
	s_addc_u32 s23, <high>, 0
)",
                        fields),
                   site) +
         fromLanes(pointer, Arguments) +
         fill("\ts_add_u32 <pointer>, <pointer>, <outgoing>\n\ts_nop 4\n",
              fields);
}

std::string moveBack(const Wide &pointer) {
  return callAside(MoveBackSymbol, pointer, "", "") + "\ts_nop 4\n";
}

void releaseAtEnds(Function &function) {
  for (Line &line : function.body)
    if (function.isKernel() && line.word == "s_endpgm")
      line.text = call(LeaveKernelSymbol) + line.text;
    else if (!function.isKernel() && function.source->outlined &&
             line.word == "s_setpc_b64" && line.operands[0] == "s[18:19]")
      line.text = jump(LeaveRegionSymbol);
}

std::string writeGrowthSupport(const Target &target,
                               const std::vector<Function> &functions) {
  const Convention &convention = target.convention;
  if (std::ranges::count(functions, PrepareCallSymbol, &Function::name))
    return defineCallAside(convention) +
           defineFunction(EnterSegmentSymbol, enterSegment(convention)) +
           defineFunction(LeaveSegmentSymbol,
                          leaveSegment(convention) + Return) +
           defineFunction(LeaveRegionSegmentSymbol,
                          leaveSegment(convention) + jump(LeaveRegionSymbol)) +
           defineFunction("__warpstack_set_limit",
                          fill(convention.setLimit, {{"limit", "s24"}}) +
                              Return) +
           defineFunction("__warpstack_report_overflow",
                          "\ts_mov_b64 vcc, s[24:25]\n" + jump(OverflowSymbol));
  if (target.options.library)
    return "";
  uint64_t outgoing = LibraryArgumentBytes;
  for (const Function &function : functions)
    outgoing = std::max(outgoing, function.outgoingBytes);
  std::string text = defineWord(VariadicBytesSymbol, aligned(outgoing));
  if (std::ranges::any_of(functions, &Function::grows))
    text += defineFunction(LeaveKernelSymbol,
                           moveToReportStack(target) + jump(LeaveRegionSymbol));
  return text;
}

} // namespace warpstack::gcc::gcn
