// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A teams construct is `for (first = 1; GOMP_teams4(...); first = 0) body`.
//
//   bool teams4(lower, upper, threadLimit, first) {
//     if (first)
//       team = workgroup, count = upper ? clamp(workgroups, lower, upper)
//                                       : workgroups;
//     else
//       team += workgroups;
//     return team < count && (!first || GOMP_teams4(0, 0, threadLimit, true));
//   }
#include "gcc-plugin/gcn/Teams.h"

#include "gcc-plugin/gcn/Assembly.h"
#include "gcc-plugin/gcn/Layout.h"

#include <algorithm>

namespace warpstack::gcc::gcn {
namespace {

/// `team` and `count` are in group memory, right after libgomp's own words.
constexpr uint64_t TeamOffset = 40;
/// Two of those: the addresses of its table of threads, and of the free part of
/// the team's arena.
constexpr uint64_t ThreadsOffset = 4;
constexpr uint64_t ArenaFreeOffset = 24;

constexpr std::string_view ExitKernel = "gomp_gcn_exit_kernel";
constexpr char ThreadLimitSymbol[] = "__warpstack_teams_set_thread_limit";

/// Moves the pair between v[4:5] and group memory, whose limit is in m0.
std::string access(const char *instruction) {
  return fill(R"(
	s_mov_b32 m0, -1
	v_mov_b32 v6, <offset>
	<instruction>
	s_waitcnt lgkmcnt(0)
)",
              {{"offset", TeamOffset}, {"instruction", instruction}});
}

std::string load() {
  return "\ts_mov_b64 exec, 1\n" + access("ds_read_b64 v[4:5], v6");
}

std::string store(const char *team, const char *count) {
  return fill(R"(
	v_mov_b32 v4, <team>
	v_mov_b32 v5, <count>
)",
              {{"team", team}, {"count", count}}) +
         access("ds_write_b64 v6, v[4:5]");
}

std::string readWord(const char *word) {
  return load() + fill(R"(
	v_readlane_b32 s24, <word>, 0
	s_setpc_b64 s[18:19]
)",
                       {{"word", word}});
}

// The workgroups are in s12, the team in s2 and the count in s3.
std::string nextTeam() {
  return fill(R"(
	s_load_dword s12, s[4:5], <workgroups>
<load>	v_readlane_b32 s2, v4, 0
	v_readlane_b32 s3, v5, 0
	s_add_u32 s2, s2, s12
	s_cmp_eq_u32 s27, 0
	s_cbranch_scc1 1f
	s_mov_b32 s2, s10
	s_max_u32 s3, s12, s24
	s_min_u32 s3, s3, s25
	s_cmp_eq_u32 s25, 0
	s_cselect_b32 s3, s12, s3
1:
	s_mov_b32 s24, 0
	s_cmp_ge_u32 s2, s3
	s_cbranch_scc1 3f
<store>	s_cmp_eq_u32 s27, 0
	s_cbranch_scc1 2f
	s_mov_b32 s25, 0
<libgomp>2:
	s_mov_b32 s24, 1
3:
	s_setpc_b64 s[18:19]
)",
              {{"workgroups", PacketWorkgroups},
               {"load", load()},
               {"store", store("s2", "s3")},
               {"libgomp", jump("GOMP_teams4")}});
}

/// Points the first thread's record at the task in s[24:25].
std::string storeTask() {
  return fill(R"(
	s_mov_b64 exec, 1
	s_mov_b32 m0, -1
	v_mov_b32 v6, <threads>
	ds_read_b32 v4, v6
	ds_read_b32 v5, v6 offset:4
	s_waitcnt lgkmcnt(0)
	v_readlane_b32 s2, v4, 0
	v_readlane_b32 s3, v5, 0
	s_add_u32 s2, s2, <task>
	s_addc_u32 s3, s3, 0
	v_mov_b32 v4, s2
	v_mov_b32 v5, s3
	v_mov_b32 v6, s24
	v_mov_b32 v7, s25
	flat_store_dwordx2 v[4:5], v[6:7]
	s_waitcnt vmcnt(0) lgkmcnt(0)
)",
              {{"threads", ThreadsOffset}, {"task", ThreadTaskOffset}});
}

//   free += free & 4;
std::string alignArena() {
  return fill(R"(
	s_mov_b64 exec, 1
	s_mov_b32 m0, -1
	v_mov_b32 v6, <arena>
	ds_read_b32 v4, v6
	s_waitcnt lgkmcnt(0)
	v_and_b32 v4, 4, v4
	v_mov_b32 v5, 0
	ds_add_rtn_u64 v[4:5], v6, v[4:5]
	s_waitcnt lgkmcnt(0)
	s_setpc_b64 s[18:19]
)",
              {{"arena", ArenaFreeOffset}});
}

// The team's arena has 64 KiB, and libgomp has taken at most 3 so far.
//   gomp_init_task(threads[0].task = takeFromArena(), NULL, &gomp_global_icv);
std::string ownControls() {
  return fill(R"(
	s_mov_b64 exec, 1
	s_mov_b32 m0, -1
	v_mov_b32 v4, <bytes>
	v_mov_b32 v5, 0
	v_mov_b32 v6, <arena>
	ds_add_rtn_u64 v[4:5], v6, v[4:5]
	s_waitcnt lgkmcnt(0)
	v_readlane_b32 s24, v4, 0
	v_readlane_b32 s25, v5, 0
<store>	s_mov_b64 s[26:27], 0
)",
              {{"bytes", TaskBytes},
               {"arena", ArenaFreeOffset},
               {"store", storeTask()}}) +
         loadAddress(28, "gomp_global_icv") + jump("gomp_init_task");
}

std::string leaveControls() {
  return "\ts_mov_b64 s[24:25], 0\n" + storeTask() + jump(ExitKernel);
}

// Of the control variables, only this one differs between launches here.
// libgomp makes a task on the heap for it, if the thread has none.
std::string setThreadLimit() {
  return fill(R"(
	s_load_dword s26, s[4:5], <threads>
	s_mov_b32 s24, 0
	s_mov_b32 s25, 0
	s_mov_b32 s27, 1
	s_waitcnt lgkmcnt(0)
<libgomp>)",
              {{"threads", PacketThreads}, {"libgomp", jump("GOMP_teams4")}});
}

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

std::string startAsOneTeam() { return store("0", "1"); }

std::string writeTeamsFunctions() {
  // All that libgomp's teams.o defines, so that its own callers get ours too.
  std::string text =
      defineFunction("GOMP_teams_reg", "\ts_setpc_b64 s[18:19]\n") +
      defineFunction("gomp_ialias_omp_get_team_num", readWord("v4")) +
      defineFunction("gomp_ialias_omp_get_num_teams", readWord("v5")) +
      defineFunction("omp_get_team_num", readWord("v4")) +
      defineFunction("omp_get_num_teams", readWord("v5")) +
      defineFunction(AlignArenaSymbol, alignArena()) +
      defineFunction(OwnControlsSymbol, ownControls()) +
      defineFunction(LeaveControlsSymbol, leaveControls()) +
      defineFunction(ThreadLimitSymbol, setThreadLimit());
  for (std::string_view name : TeamsFunctions)
    text += defineFunction(
        TeamsPrefix + std::string(name),
        name == "GOMP_teams4"
            ? nextTeam()
            : readWord(name.starts_with("omp_get_team_num") ? "v4" : "v5"));
  return text;
}

} // namespace warpstack::gcc::gcn
