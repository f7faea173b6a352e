// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "gcc-plugin/gcn/Teams.h"

#include "entry-abi/GcnWave.h"
#include "gcc-plugin/gcn/Assembly.h"

#include <algorithm>

namespace warpstack::gcc::gcn {
namespace {

constexpr std::string_view ExitKernel = "gomp_gcn_exit_kernel";
constexpr char ThreadLimitSymbol[] = "__warpstack_teams_set_thread_limit";

} // namespace

void giveControls(Function &kernel, Controls controls) {
  if (controls == Controls::Unneeded)
    return;
  auto address = std::ranges::find(kernel.body, "gomp_gcn_enter_kernel",
                                   &Line::addressedSymbol);
  auto enter = std::ranges::find(address, kernel.body.end(), "s_swappc_b64",
                                 &Line::word);
  if (enter == kernel.body.end())
    return reportError(*kernel.source, "it does not start by calling libgomp");
  if (controls == Controls::InTeamMemory) {
    enter->text += call(OwnControlsSymbol);
    for (Line &line : kernel.body)
      if (size_t at = line.text.find(ExitKernel); at != std::string::npos)
        line.text.replace(at, ExitKernel.size(), LeaveControlsSymbol);
  }
  enter->text += call(ThreadLimitSymbol);
}

// On some processors m0 holds the limit of group memory.
std::string startAsOneTeam() {
  return fill(
      R"(
	s_mov_b32 m0, -1
	v_mov_b32 v4, 0
	v_mov_b32 v5, 1
	ds_write_b32 v4, v4 offset:<team>
	ds_write_b32 v4, v5 offset:<count>
	s_waitcnt lgkmcnt(0)
)",
      {{"team", abi::GcnTeamOffset}, {"count", abi::GcnTeamCountOffset}});
}

std::string replaceTeamsFunctions() {
  std::string text = defineFunction("GOMP_teams_reg", Return);
  for (std::string name : {"omp_get_team_num", "omp_get_num_teams"})
    for (const char *prefix : {"", "gomp_ialias_"})
      text += defineFunction(prefix + name, jump(TeamsPrefix + name));
  return text;
}

} // namespace warpstack::gcc::gcn
