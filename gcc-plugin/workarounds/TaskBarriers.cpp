// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "gcc-plugin/workarounds/TaskBarriers.h"

#include "gcc-plugin/gcn/Assembly.h"

#include <algorithm>

namespace warpstack::gcc {
namespace {

constexpr char Prefix[] = "__warpstack_";

/// Each takes an address first.
struct Routine {
  const char *name;
  bool takesWord = false, givesWord = false;
};
constexpr Routine Routines[] = {
    {"gomp_barrier_wait"},
    {"gomp_team_barrier_cancel"},
    {"gomp_team_barrier_wait"},
    {"gomp_team_barrier_wait_final"},
    {.name = "gomp_team_barrier_wait_end", .takesWord = true},
    {.name = "gomp_team_barrier_wake", .takesWord = true},
    {.name = "gomp_team_barrier_wait_cancel", .givesWord = true},
    {.name = "gomp_team_barrier_wait_cancel_end",
     .takesWord = true,
     .givesWord = true}};

std::string writeNvptxForwarder(const Routine &routine) {
  auto when = [](bool isWanted, const char *text) {
    return isWanted ? text : "";
  };
  return fill(
      R"(

// BEGIN GLOBAL FUNCTION DECL: <prefix><name>
.extern .func <result><prefix><name> (.param.u64 %in_ar0<word>);

// BEGIN GLOBAL FUNCTION DECL: <name>
.visible .func <result><name> (.param.u64 %in_ar0<word>);

// BEGIN GLOBAL FUNCTION DEF: <name>
.visible .func <result><name> (.param.u64 %in_ar0<word>)
{
	.reg.u64 %address;
	.reg.u32 %word;
	.param.u64 %out_address;
	.param.u32 %out_word;
	.param.u32 %value_in;
	ld.param.u64 %address, [%in_ar0];
<loadWord>	st.param.u64 [%out_address], %address;
<storeWord>	call <receiver><prefix><name>, (%out_address<passWord>);
<passResult>	ret;
}
)",
      {{"prefix", Prefix},
       {"name", routine.name},
       {"word", when(routine.takesWord, ", .param.u32 %in_ar1")},
       {"loadWord",
        when(routine.takesWord, "\tld.param.u32 %word, [%in_ar1];\n")},
       {"storeWord",
        when(routine.takesWord, "\tst.param.u32 [%out_word], %word;\n")},
       {"passWord", when(routine.takesWord, ", %out_word")},
       {"result", when(routine.givesWord, "(.param.u32 %value_out) ")},
       {"receiver", when(routine.givesWord, "(%value_in), ")},
       {"passResult",
        when(routine.givesWord, "\tld.param.u32 %word, [%value_in];\n"
                                "\tst.param.u32 [%value_out], %word;\n")}});
}

bool mentions(const Unit &unit, std::string_view name) {
  return std::ranges::any_of(unit.functions, [&](const EmittedFunction &each) {
    return each.assembly.find(name) != std::string::npos;
  });
}

} // namespace

// GOMP_task, GOMP_taskloop, and what only goes with one of those.
bool makesTasks(const Unit &unit) { return mentions(unit, "GOMP_task"); }

bool endsSharedWork(const Unit &unit) {
  return mentions(unit, "GOMP_loop_end") ||
         mentions(unit, "GOMP_sections_end") ||
         mentions(unit, "GOMP_single_copy");
}

std::string writeNvptxBarriers() {
  std::string text;
  for (const Routine &routine : Routines)
    text += writeNvptxForwarder(routine);
  return text;
}

std::string writeAmdgcnBarriers() {
  std::string text;
  for (const Routine &routine : Routines)
    text += gcn::defineFunction(routine.name,
                                gcn::jump(std::string(Prefix) + routine.name));
  return text;
}

} // namespace warpstack::gcc
