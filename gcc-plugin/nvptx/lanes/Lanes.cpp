// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "gcc-plugin/nvptx/lanes/Lanes.h"

#include "entry-abi/Entry.h"
#include "gcc-plugin/nvptx/Growth.h"
#include "gcc-plugin/nvptx/Layout.h"
#include "gcc-plugin/nvptx/ptx/ControlFlow.h"

#include <algorithm>
#include <bit>

namespace warpstack::gcc::nvptx {
namespace {

constexpr char StockArea[] = "%simtstack_ar";
/// Local memory is interleaved by lane and so faster, but it is taken from the
/// hardware stack, which has no check.
constexpr uint64_t MostLocalVariableBytes = 128;
/// Below a lane's variables: the stack pointer and the limit to go back to.
constexpr uint64_t SavedBytes = 16;
/// Inlining nests regions. Deeper counts come from paths that cannot run.
constexpr unsigned DeepestNesting = 8;

/// The start of a region, which allocates the lane's private variables.
struct Entrance {
  std::string pointer;
  uint64_t bytes = 0;
  uint64_t alignment = abi::StackAlignment;
};

bool isEntrance(const Statement &statement) {
  return statement.kind == Statement::Block && statement.mentions(StockArea);
}

/// In a function with no frame, GCC's exit is an empty block.
bool isExit(const Statement &statement) {
  return statement.kind == Statement::Block &&
         (statement.inner.empty() ||
          (statement.inner[0].is("ld") && movesStack(statement.inner[0])));
}

bool switchesSimdMode(const Statement &statement) {
  return statement.kind == Statement::Block && statement.mentions("%ustmp2");
}

std::optional<Entrance> readEntrance(const Statement &block) {
  const Statements &steps = block.inner;
  if (steps.size() < 2 || !steps[1].is("sub") || steps[1].operands.size() != 3)
    return std::nullopt;
  std::optional<int64_t> bytes = toInteger(steps[1].operands[2]);
  if (!bytes)
    return std::nullopt;
  Entrance entrance = {steps[1].operands[0],
                       (*bytes + abi::StackAlignment - 1) &
                           -abi::StackAlignment};
  if (steps.size() > 2 && steps[2].is("and"))
    entrance.alignment = std::max<uint64_t>(
        entrance.alignment, -toInteger(steps[2].operands.back()).value_or(0));
  return entrance;
}

void markRegions(Statements &body, const std::vector<size_t> &entrances) {
  std::vector<std::vector<size_t>> successors = findSuccessors(body);
  std::set<std::pair<size_t, unsigned>> seen;
  std::vector<std::pair<size_t, unsigned>> work;
  work.reserve(entrances.size());
  for (size_t entrance : entrances)
    work.emplace_back(entrance, 0);
  while (!work.empty()) {
    auto [index, depth] = work.back();
    work.pop_back();
    if (!seen.emplace(index, depth).second)
      continue;
    body[index].inLanes = true;
    depth += isEntrance(body[index]);
    depth -= isExit(body[index]);
    if (depth > 0)
      for (size_t next : successors[index])
        work.emplace_back(next, std::min(depth, DeepestNesting));
  }
}

void enterLocalMemory(Statements &code, Function &function,
                      const Entrance &entrance, size_t index) {
  if (entrance.bytes == 0) {
    append(code, "\tmov.u64 <pointer>, 0;\n", {{"pointer", entrance.pointer}});
    return;
  }
  append(function.declarations,
         "\t.local .align <alignment> .b8 %ws_variables<number>[<bytes>];\n",
         {{"alignment", entrance.alignment},
          {"number", index},
          {"bytes", entrance.bytes}});
  append(code, "\tcvta.local.u64 <pointer>, %ws_variables<number>;\n",
         {{"pointer", entrance.pointer}, {"number", index}});
}

/// Points %ws_address at the warp's word of a shared array.
std::string findWarpWord(const char *array) {
  return fill(R"(
	cvta.shared.u64 %ws_address, <array>;
	mov.u32 %ws_index, %tid.y;
	mad.wide.u32 %ws_address, %ws_index, 8, %ws_address;
)",
              {{"array", array}});
}

/// GCC leaves its own out of a leaf, but a lane that takes a segment makes
/// atomic operations. Only the outermost region switches.
Statements switchSimdMode(bool entering) {
  return parse(fill(R"(
	mov.u64 %ws_low, __nvptx_uni;
	mov.u32 %ws_index, %tid.y;
	mad.wide.u32 %ws_low, %ws_index, 4, %ws_low;
	setp.ne.u64 %ws_failed, %ws_outer_limit, 0;
	@%ws_failed st.shared.u32 [%ws_low], <mask>;
)",
                    {{"mask", entering ? "-1" : "0"}}));
}

/// Comes before the lanes part, since the warp may take a segment as one. A
/// lane that has a slice already keeps it, and saves zero for the limit.
void prepareSlices(Statements &code, Function &function,
                   const std::string &site, Sites &sites) {
  std::string prepared = sites.newLabel("prepared");
  append(
      code, R"(
	mov.u64 %ws_outer_stack, %stack;
	mov.u64 %ws_outer_limit, 0;
<stackWord>	setp.ne.u64 %ws_failed, %ws_address, %sspslot;
	@%ws_failed bra <prepared>;
)",
      {{"stackWord", findWarpWord("__nvptx_stacks")}, {"prepared", prepared}});
  if (function.grows)
    makeRoom(code, function, LaneTableBytes + WarpSize * sizeof(abi::Segment),
             site, sites, /*needsTrueLimit=*/true);
  append(code, findWarpWord(LimitsSymbol) +
                   "\tld.u64 %ws_outer_limit, [%ws_address];\n" + prepared +
                   ":\n");
}

// If the warp has no room even for the table, the slices' size is negative and
// the check fails.
void enterSlices(Statements &code, Function &function, const Entrance &entrance,
                 uint64_t libraryBytes, const std::string &site, Sites &sites) {
  std::string libraries = fill(R"(
	cvta.local.u64 %ws_slice, %ws_libraries;
	add.u64 %ws_slice, %ws_slice, <bytes>;
	st.u64 [%sspslot], %ws_slice;
)",
                               {{"bytes", libraryBytes}});
  std::string record = fill(R"(
	st.u64 [%ws_limit+<start>], %stack;
	add.u64 %ws_limit, %ws_limit, <bytes>;
)",
                            {{"start", offsetof(abi::Segment, start)},
                             {"bytes", sizeof(abi::Segment)}});
  append(
      code, R"(
	setp.eq.u64 %ws_failed, %ws_outer_limit, 0;
	@%ws_failed bra <divided>;
<libraries>	sub.u64 %stack, %stack, <table>;
	add.u64 %ws_slice, %stack, <mark>;
	st.u64 [%ws_address], %ws_slice;
	sub.u64 %ws_slice, %stack, %ws_limit;
	shr.s64 %ws_slice, %ws_slice, <shift>;
	and.b64 %ws_slice, %ws_slice, -<stackAlignment>;
	mov.u32 %ws_index, %laneid;
	mad.wide.u32 %sspslot, %ws_index, <entry>, %stack;
	cvt.u64.u32 %ws_address, %ws_index;
	mul.lo.u64 %ws_address, %ws_address, %ws_slice;
	sub.u64 %stack, %stack, %ws_address;
	sub.u64 %ws_limit, %stack, %ws_slice;
<record><divided>:
)",
      {{"divided", sites.newLabel("divided")},
       {"libraries", libraryBytes ? libraries : ""},
       {"table", LaneTableBytes},
       {"mark", LaneMark},
       {"shift", static_cast<uint64_t>(std::countr_zero(WarpSize))},
       {"stackAlignment", abi::StackAlignment},
       {"entry", LaneEntryBytes},
       {"record",
        function.grows ? record + "\tst.u64 [%sspslot+8], %ws_limit;\n" : ""}});
  uint64_t below = SavedBytes + function.frame->outgoingBytes;
  if (function.grows)
    makeRoom(code, function,
             entrance.bytes + entrance.alignment - abi::StackAlignment + below,
             site, sites);
  std::initializer_list<Field> fields = {{"pointer", entrance.pointer},
                                         {"bytes", entrance.bytes},
                                         {"alignment", entrance.alignment},
                                         {"below", below},
                                         {"saved", SavedBytes}};
  append(code, R"(
	sub.u64 <pointer>, %stack, <bytes>;
	and.b64 <pointer>, <pointer>, -<alignment>;
	sub.u64 %stack, <pointer>, <below>;
)",
         fields);
  if (!function.grows)
    checkStack(code, function, site, sites);
  append(
      code,
      "\tst.v2.u64 [<pointer>+-<saved>], {%ws_outer_stack, %ws_outer_limit};\n",
      fields);
  append(code, function.grows
                   ? "\tst.u64 [%sspslot], %stack;\n"
                   : "\tst.v2.u64 [%sspslot], {%stack, %ws_limit};\n");
}

/// Comes before the lanes join, since each gives back its own segments.
void finishSlices(Statements &code, const Function &function,
                  const Statement &exit, Sites &sites) {
  // An empty exit names no pointer. But then the function has no frame and no
  // allocations, so %stack is where the entrance left it.
  std::string saved = "%stack";
  if (!exit.inner.empty())
    saved = fill("<pointer>+-<bytes>",
                 {{"pointer", namesIn(exit.inner[0].operands[1])[0]},
                  {"bytes", SavedBytes}});
  append(code, "\tld.v2.u64 {%ws_outer_stack, %ws_outer_limit}, [<saved>];\n",
         {{"saved", saved}});
  if (function.grows)
    append(code, R"(
	setp.eq.u64 %ws_failed, %ws_outer_limit, 0;
	@%ws_failed bra <kept>;
<release><kept>:
)",
           {{"kept", sites.newLabel("kept")},
            {"release", releaseLaneSegments(sites)}});
  // The warp's words may change only when its last lane has finished. GCC
  // leaves this out for PTX older than 6.0, where warps do not come apart.
  if (function.source->assembly.find("bar.warp.sync") != std::string::npos)
    append(code, "\tbar.warp.sync 0xffffffff;\n");
}

void leaveSlices(Statements &code, const Function &function, Sites &sites) {
  append(code, R"(
	mov.u64 %stack, %ws_outer_stack;
	setp.eq.u64 %ws_failed, %ws_outer_limit, 0;
	@%ws_failed bra <joined>;
	mov.u64 %ws_limit, %ws_outer_limit;
<limitWord>	st.u64 [%ws_address], %ws_limit;
<stackWord>	mov.u64 %sspslot, %ws_address;
<joined>:
<publish>)",
         {{"joined", sites.newLabel("joined")},
          {"limitWord", findWarpWord(LimitsSymbol)},
          {"stackWord", findWarpWord("__nvptx_stacks")},
          // A leaf has no epilogue to put the word back.
          {"publish",
           publishStack(function,
                        function.publishesStack ? "%stack" : "%sspprev")}});
}

} // namespace

std::optional<SimdRegions> findSimdRegions(Function &function) {
  SimdRegions regions;
  std::vector<size_t> entrances;
  uint64_t variableBytes = 0;
  for (size_t index = 0; index < function.body.size(); ++index) {
    if (!isEntrance(function.body[index]))
      continue;
    std::optional<Entrance> entrance = readEntrance(function.body[index]);
    if (!entrance) {
      reportError(*function.source, "a simd region has variables of a size "
                                    "that the plugin cannot read");
      return std::nullopt;
    }
    entrances.push_back(index);
    variableBytes += entrance->bytes;
    regions.laneBytes += entrance->bytes + entrance->alignment + SavedBytes +
                         function.frame.value_or(Frame{}).outgoingBytes;
  }
  if (entrances.empty())
    return std::nullopt;

  markRegions(function.body, entrances);
  regions.needSlices =
      variableBytes > MostLocalVariableBytes ||
      std::ranges::any_of(function.body, [](const Statement &statement) {
        return statement.inLanes && (statement.call() || movesStack(statement));
      });
  return regions;
}

void rewriteSimdRegions(Function &function, const SimdRegions &regions,
                        uint64_t libraryBytes, Sites &sites) {
  std::erase_if(function.declarations, [](const Statement &declaration) {
    return declaration.operands[0] == StockArea;
  });
  if (regions.needSlices)
    append(function.declarations, R"(
	.reg.u64 %ws_slice;
	.reg.u64 %ws_outer_stack;
	.reg.u64 %ws_outer_limit;
)");
  if (libraryBytes)
    append(function.declarations,
           "\t.local .align <alignment> .b8 %ws_libraries[<bytes>];\n",
           {{"alignment", abi::StackAlignment}, {"bytes", libraryBytes}});

  Statements body;
  for (size_t index = 0; index < function.body.size(); ++index) {
    const Statement &statement = function.body[index];
    if (!isEntrance(statement) && !isExit(statement)) {
      body.push_back(statement);
      continue;
    }
    Statements modeSwitch;
    if (!body.empty() && switchesSimdMode(body.back())) {
      modeSwitch.push_back(std::move(body.back()));
      body.pop_back();
    } else if (regions.needSlices && function.grows) {
      modeSwitch = switchSimdMode(isEntrance(statement));
    }
    size_t start = body.size();
    if (regions.needSlices && isEntrance(statement))
      prepareSlices(body, function, sites.at(function, index), sites);
    else if (regions.needSlices)
      finishSlices(body, function, statement, sites);
    body.insert(body.end(), modeSwitch.begin(), modeSwitch.end());
    if (regions.needSlices && isEntrance(statement))
      enterSlices(body, function, *readEntrance(statement), libraryBytes,
                  sites.at(function, index), sites);
    else if (regions.needSlices)
      leaveSlices(body, function, sites);
    else if (isEntrance(statement))
      enterLocalMemory(body, function, *readEntrance(statement), index);
    for (size_t added = start; added < body.size(); ++added)
      body[added].inLanes = true;
  }
  function.body = std::move(body);
}

} // namespace warpstack::gcc::nvptx
