// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A teams construct is `for (first = 1; GOMP_teams4(...); first = 0) body`.
// With `count` in shared memory, beside libgomp's own word for `team`:
//
//   bool teams4(lower, upper, threadLimit, first) {
//     if (first) {
//       count = upper ? clamp(blocks, lower, upper) : blocks;
//       return GOMP_teams4(lower, upper, threadLimit, true);
//     }
//     return count - team > blocks && (team += blocks);
//   }
//
//   void ownControls() {
//     omp_set_num_threads(warps);
//     GOMP_teams4(0, 0, warps, true); // Nothing else sets the thread limit.
//     team = 0;
//   }
#include "gcc-plugin/nvptx/Teams.h"

#include "gcc-plugin/nvptx/Ptx.h"

namespace warpstack::gcc::nvptx {
namespace {

constexpr char CountSymbol[] = "__warpstack_teams_count";

constexpr char TeamsSignature[] =
    "(.param.u32 %value_out) <name> (.param.u32 %in_ar0, .param.u32 %in_ar1, "
    ".param.u32 %in_ar2, .param.u32 %in_ar3)";
constexpr char QuerySignature[] = "(.param.u32 %value_out) <name>";

constexpr char Variables[] = R"(

// BEGIN GLOBAL VAR DEF: <count>
.visible .shared .align 4 .u32 <count>[1];

// BEGIN GLOBAL VAR DECL: __gomp_team_num
.extern .shared .align 4 .u32 __gomp_team_num[1];
)";

constexpr char CallLibgomp[] = R"(	{
		.param.u32 %value_in;
		.param.u32 %out_lower;
		.param.u32 %out_upper;
		.param.u32 %out_limit;
		.param.u32 %out_first;
		st.param.u32 [%out_lower], %lower;
		st.param.u32 [%out_upper], %upper;
		st.param.u32 [%out_limit], %limit;
		st.param.u32 [%out_first], 1;
		call (%value_in), GOMP_teams4, (%out_lower, %out_upper, %out_limit, %out_first);
		ld.param.u32 %value, [%value_in];
	}
)";

constexpr char NextTeam[] = R"(
	mov.u32 %blocks, %nctaid.x;
	ld.param.u32 %value, [%in_ar3];
	setp.eq.u32 %p, %value, 0;
	@%p bra $next;
	ld.param.u32 %lower, [%in_ar0];
	ld.param.u32 %upper, [%in_ar1];
	ld.param.u32 %limit, [%in_ar2];
	max.u32 %count, %blocks, %lower;
	min.u32 %count, %count, %upper;
	setp.eq.u32 %p, %upper, 0;
	selp.u32 %count, %blocks, %count, %p;
	st.shared.u32 [<count>], %count;
<libgomp>	bra $done;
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

constexpr char OwnControls[] = R"(
	mov.u32 %limit, %ntid.y;
	{
		.param.u32 %out_threads;
		st.param.u32 [%out_threads], %limit;
		call omp_set_num_threads, (%out_threads);
	}
	mov.u32 %lower, 0;
	mov.u32 %upper, 0;
<libgomp>	st.shared.u32 [__gomp_team_num], 0;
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
               {"body", fill(body, {{"count", CountSymbol},
                                    {"libgomp", CallLibgomp}})}});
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

std::string writeTeamsFunctions() {
  return fill(Variables, {{"count", CountSymbol}}) +
         declare(".extern", "GOMP_teams4", TeamsSignature) +
         declare(".extern", "omp_set_num_threads",
                 "<name> (.param.u32 %in_ar0)") +
         define(std::string(TeamsPrefix) + "GOMP_teams4", TeamsSignature,
                NextTeam) +
         define(OwnControlsSymbol, "<name>", OwnControls) +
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

std::string takeOwnControls() {
  return fill("\tcall <routine>;\n", {{"routine", OwnControlsSymbol}});
}

std::optional<std::string>
findStatefulCallee(const std::set<std::string> &callees, Libraries &libraries) {
  for (const std::string &callee : callees)
    if (keepsState(callee, libraries))
      return callee;
  return std::nullopt;
}

} // namespace warpstack::gcc::nvptx
