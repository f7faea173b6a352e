// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A teams construct is `for (first = 1; GOMP_teams4(...); first = 0) body`.
// With `count` in shared memory, beside libgomp's own word for `team`:
//
//   bool teams4(lower, upper, threadLimit, first) {
//     if (first) {
//       if (!upper)
//         lower = 0, upper = omp_get_max_teams() ?: blocks;
//       count = clamp(blocks, lower, upper);
//       return GOMP_teams4(count, count, threadLimit, true);
//     }
//     return count - team > blocks && (team += blocks);
//   }
//
//   void ownControls(bool onHeap) {
//     if (onHeap)
//       gomp_new_icv();
//     else
//       gomp_init_task(threads[0].task = &task, NULL, &gomp_global_icv);
//     threads[0].task->icv.{nthreads, threadLimit} = warps;
//   }
//   void leaveControls() { threads[0].task = NULL; }
#include "gcc-plugin/nvptx/Teams.h"

#include "entry-abi/releases/Gcc.h"

namespace warpstack::gcc::nvptx {
namespace {

constexpr char CountSymbol[] = "__warpstack_teams_count";
constexpr char TaskSymbol[] = "__warpstack_teams_task";

constexpr char TeamsSignature[] =
    "(.param.u32 %value_out) <name> (.param.u32 %in_ar0, .param.u32 %in_ar1, "
    ".param.u32 %in_ar2, .param.u32 %in_ar3)";
constexpr char QuerySignature[] = "(.param.u32 %value_out) <name>";

constexpr char Variables[] = R"(

// BEGIN GLOBAL VAR DEF: <count>
.visible .shared .align 4 .u32 <count>[1];

// BEGIN GLOBAL VAR DECL: __gomp_team_num
.extern .shared .align 4 .u32 __gomp_team_num[1];

// BEGIN VAR DEF: <task>
.shared .align 8 .u8 <task>[<taskBytes>];

// BEGIN GLOBAL VAR DECL: nvptx_thrs
.extern .shared .align 8 .u64 nvptx_thrs[1];

// BEGIN GLOBAL VAR DECL: gomp_global_icv
.extern .global .align 8 .u64 gomp_global_icv[5];
)";

constexpr char NextTeam[] = R"(
	mov.u32 %blocks, %nctaid.x;
	ld.param.u32 %value, [%in_ar3];
	setp.eq.u32 %p, %value, 0;
	@%p bra $next;
	ld.param.u32 %lower, [%in_ar0];
	ld.param.u32 %upper, [%in_ar1];
	ld.param.u32 %limit, [%in_ar2];
	setp.ne.u32 %p, %upper, 0;
	@%p bra $bounded;
<askLimit>	mov.u32 %lower, 0;
	setp.gt.s32 %p, %upper, 0;
	selp.u32 %upper, %upper, %blocks, %p;
$bounded:
	max.u32 %count, %blocks, %lower;
	min.u32 %count, %count, %upper;
	st.shared.u32 [<count>], %count;
	{
		.param.u32 %value_in;
		.param.u32 %out_lower;
		.param.u32 %out_upper;
		.param.u32 %out_limit;
		.param.u32 %out_first;
		st.param.u32 [%out_lower], %count;
		st.param.u32 [%out_upper], %count;
		st.param.u32 [%out_limit], %limit;
		st.param.u32 [%out_first], 1;
		call (%value_in), GOMP_teams4, (%out_lower, %out_upper, %out_limit, %out_first);
		ld.param.u32 %value, [%value_in];
	}
	bra $done;
$next:
	ld.shared.u32 %count, [<count>];
	ld.shared.u32 %team, [__gomp_team_num];
	sub.u32 %count, %count, %team;
	setp.gt.u32 %p, %count, %blocks;
	selp.u32 %value, 1, 0, %p;
	add.u32 %team, %team, %blocks;
	@%p st.shared.u32 [__gomp_team_num], %team;
$done:
	st.param.u32 [%value_out], %value;
)";

constexpr char AskLimit[] = R"(
	{
		.param.u32 %value_in;
		call (%value_in), omp_get_max_teams;
		ld.param.u32 %upper, [%value_in];
	}
)";

constexpr char OwnControls[] = R"(
	.reg.u64 %threads, %task, %word;
	ld.shared.u64 %threads, [nvptx_thrs];
	ld.param.u32 %value, [%in_ar0];
	setp.eq.u32 %p, %value, 0;
	@%p bra $shared;
	{
		.param.u64 %value_in;
		call (%value_in), gomp_new_icv;
	}
	ld.u64 %task, [%threads+<taskOffset>];
	bra $made;
$shared:
	cvta.shared.u64 %task, <task>;
	st.u64 [%threads+<taskOffset>], %task;
	{
		.param.u64 %out_task;
		.param.u64 %out_parent;
		.param.u64 %out_controls;
		st.param.u64 [%out_task], %task;
		st.param.u64 [%out_parent], 0;
		cvta.global.u64 %word, gomp_global_icv;
		st.param.u64 [%out_controls], %word;
		call gomp_init_task, (%out_task, %out_parent, %out_controls);
	}
$made:
	mov.u32 %limit, %ntid.y;
	cvt.u64.u32 %word, %limit;
	st.u64 [%task+<threadsOffset>], %word;
	st.u32 [%task+<limitOffset>], %limit;
)";

constexpr char LeaveControls[] = R"(
	.reg.u64 %threads, %none;
	ld.shared.u64 %threads, [nvptx_thrs];
	mov.u64 %none, 0;
	st.u64 [%threads+<taskOffset>], %none;
)";

std::string declare(std::string_view linkage, std::string_view name,
                    std::string_view signature) {
  return fill(R"(

// BEGIN GLOBAL FUNCTION DECL: <name>
<linkage> .func <signature>;
)",
              {{"name", name},
               {"linkage", linkage},
               {"signature", fill(signature, {{"name", name}})}});
}

std::string define(std::string_view name, std::string_view signature,
                   std::string_view body) {
  return declare(".visible", name, signature) +
         fill(R"(

// BEGIN GLOBAL FUNCTION DEF: <name>
.visible .func <signature>
{
	.reg.u32 %value, %lower, %upper, %limit, %blocks, %count, %team;
	.reg.pred %p;
<body>	ret;
}
)",
              {{"name", name},
               {"signature", fill(signature, {{"name", name}})},
               {"body", body}});
}

std::string defineQuery(std::string_view name, std::string_view word) {
  return define(name, QuerySignature,
                fill(R"(
	ld.shared.u32 %value, [<word>];
	st.param.u32 [%value_out], %value;
)",
                     {{"word", word}}));
}

bool keepsState(const std::string &function, Libraries &libraries) {
  // The others of libgfortran, and libgomp's, reach newlib's state only to
  // print their last words.
  if (function.starts_with("_gfortran_"))
    return function.find("rand") != std::string::npos;
  for (const char *prefix : {"GOMP_", "omp_", "CFI_", "__warpstack_", "%"})
    if (function.starts_with(prefix))
      return false;
  return libraries.usesNewlibState(function);
}

} // namespace

std::string writeTeamsFunctions(const Options &options) {
  uint64_t growth = releases::gccTaskGrowth(options.release);
  bool hasLimit = releases::gccHasDeviceControls(options.release);
  auto fillNames = [&](std::string_view pattern) {
    return fill(pattern, {{"count", CountSymbol},
                          {"askLimit", hasLimit ? fill(AskLimit, {}) : ""},
                          {"task", TaskSymbol},
                          {"taskBytes", TaskBytes + growth},
                          {"taskOffset", ThreadTaskOffset},
                          {"threadsOffset", TaskThreadsOffset + growth},
                          {"limitOffset", TaskThreadLimitOffset + growth}});
  };
  return fillNames(Variables) +
         (hasLimit ? declare(".extern", "omp_get_max_teams", QuerySignature)
                   : "") +
         declare(".extern", "GOMP_teams4", TeamsSignature) +
         declare(".extern", "gomp_new_icv", "(.param.u64 %value_out) <name>") +
         declare(".extern", "gomp_init_task",
                 "<name> (.param.u64 %in_ar0, .param.u64 %in_ar1, .param.u64 "
                 "%in_ar2)") +
         define(std::string(TeamsPrefix) + "GOMP_teams4", TeamsSignature,
                fillNames(NextTeam)) +
         define(OwnControlsSymbol, "<name> (.param.u32 %in_ar0)",
                fillNames(OwnControls)) +
         define(LeaveControlsSymbol, "<name>", fillNames(LeaveControls)) +
         defineQuery("omp_get_num_teams", CountSymbol) +
         defineQuery("omp_get_team_num", "__gomp_team_num") +
         // Only the host can reach a teams construct outside a target region.
         define("GOMP_teams_reg",
                "<name> (.param.u64 %in_ar0, .param.u64 %in_ar1, .param.u32 "
                "%in_ar2, .param.u32 %in_ar3, .param.u32 %in_ar4)",
                "");
}

std::string startAsOneTeam() {
  return fill("\tst.shared.u32 [<count>], 1;\n", {{"count", CountSymbol}});
}

void giveControls(Function &kernel, Controls controls) {
  if (controls == Controls::Unneeded)
    return;
  bool onHeap = controls == Controls::OnHeap;
  Statements body;
  append(body, R"(
	{
		.param.u32 %out_heap;
		st.param.u32 [%out_heap], <onHeap>;
		call <own>, (%out_heap);
	}
)",
         {{"onHeap", onHeap}, {"own", OwnControlsSymbol}});
  for (Statement &statement : kernel.body) {
    if (statement.is("ret") && !onHeap)
      append(body, "<guard>\tcall <leave>;\n",
             {{"guard", statement.guard}, {"leave", LeaveControlsSymbol}});
    body.push_back(std::move(statement));
  }
  kernel.body = std::move(body);
}

std::optional<std::string>
findStatefulCallee(const std::set<std::string> &callees, Libraries &libraries) {
  for (const std::string &callee : callees)
    if (keepsState(callee, libraries))
      return callee;
  return std::nullopt;
}

} // namespace warpstack::gcc::nvptx
