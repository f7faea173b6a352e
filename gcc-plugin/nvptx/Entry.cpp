// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// In C, where every thread stores the same values as the others of its warp or
// block, so that there is no barrier:
//
//   void kernel(void *arguments, char *stacks, size_t bytes, Launch *launch) {
//     verifyLaunch(bytes, launch);
//     char *base = stacks + (ctaid.x * ntid.y + tid.y) * bytes;
//     limits[tid.y] = base + reservedBytes - (tid.y ? 0 : tableBytes(ntid.y));
//     __nvptx_stacks[tid.y] = base + bytes;
//     __nvptx_uni[tid.y] = 0;
//     team = {launch, bytes - reservedBytes, hardwareLimit};
//     gomp_nvptx_main(kernel$impl, arguments);
//   }
//
// Once libgomp has made its table, every warp has the same room left.
#include "gcc-plugin/nvptx/Entry.h"

#include "entry-abi/LaunchBlock.h"
#include "gcc-plugin/nvptx/Layout.h"
#include "gcc-plugin/nvptx/Support.h"
#include "gcc-plugin/nvptx/Teams.h"
#include "gcc-plugin/nvptx/libraries/Files.h"

namespace warpstack::gcc::nvptx {
namespace {

constexpr char EntryPattern[] = R"(

.visible .entry <name> (.param.u64 %arg, .param.u64 %stack, .param.u64 %sz<launchParameter>)
{
	.reg.u32 %warp, %warps, %number;
	.reg.u64 %bytes, %base, %word, %address, %launch_block;
	.reg.pred %p;
	ld.param.u64 %bytes, [%sz];
<verify>	mov.u32 %warp, %tid.y;
	mov.u32 %warps, %ntid.y;
	mov.u32 %number, %ctaid.x;
	cvt.u64.u32 %word, %warp;
	mad.wide.u32 %word, %number, %warps, %word;
	ld.param.u64 %base, [%stack];
	mad.lo.u64 %base, %word, %bytes, %base;
	add.u64 %word, %base, <reserved>;
	setp.eq.u32 %p, %warp, 0;
	@%p mad.wide.s32 %word, %warps, -<teamBytesPerWarp>, %word;
	@%p sub.u64 %word, %word, <teamHeader>;
	mov.u64 %address, <limits>;
	mad.wide.u32 %address, %warp, 8, %address;
	st.shared.u64 [%address], %word;
	add.u64 %word, %base, %bytes;
	mov.u64 %address, __nvptx_stacks;
	mad.wide.u32 %address, %warp, 8, %address;
	st.shared.u64 [%address], %word;
	mov.u64 %address, __nvptx_uni;
	mad.wide.u32 %address, %warp, 4, %address;
	st.shared.u32 [%address], 0;
	sub.u64 %word, %bytes, <reserved>;
	st.shared.u64 [<team>+<availableOffset>], %word;
<teams><files><hardwareLimit>	st.shared.u64 [<team>+<hardwareOffset>], %word;
	{
		.param.u64 %out_body;
		.param.u64 %out_arguments;
		mov.u64 %word, <body>;
		st.param.u64 [%out_body], %word;
		ld.param.u64 %word, [%arg];
		st.param.u64 [%out_arguments], %word;
		call.uni gomp_nvptx_main, (%out_body, %out_arguments);
	}
	ret.uni;
}
)";

constexpr char VerifyUntagged[] = R"(
	{
		.param.u64 %out_bytes;
		st.param.u64 [%out_bytes], %bytes;
		call.uni <verify>, (%out_bytes);
	}
)";

constexpr char VerifyTagged[] = R"(
	ld.param.u64 %launch_block, [%launch];
	{
		.param.u64 %out_bytes;
		.param.u64 %out_launch;
		st.param.u64 [%out_bytes], %bytes;
		st.param.u64 [%out_launch], %launch_block;
		call.uni <verify>, (%out_bytes, %out_launch);
	}
	st.shared.u64 [<team>+<launchOffset>], %launch_block;
)";

constexpr char NoHardwareLimit[] = "\tmov.u64 %word, 0;\n";

constexpr char HardwareLimit[] = R"(
	.local .align 4 .b8 %probe[4];
	mov.u64 %address, %probe;
	ld.u64 %word, [%launch_block+<offset>];
	setp.ne.u64 %p, %word, 0;
	@%p sub.u64 %word, %address, %word;
)";

} // namespace

std::string writeEntry(const Function &kernel, const Options &options,
                       const abi::Tag &tag) {
  bool tagged = options.tagged();
  std::string verify = fill(tagged ? VerifyTagged : VerifyUntagged,
                            {{"verify", VerifyLaunchSymbol},
                             {"team", TeamSymbol},
                             {"launchOffset", LaunchBlockOffset}});
  std::string hardwareLimit = fill(
      tag.traits & abi::GuardsHardwareStack ? HardwareLimit : NoHardwareLimit,
      {{"offset", offsetof(abi::LaunchBlock, hardwareStackBytes)}});
  return fill(
      EntryPattern,
      {{"name", kernel.entryName},
       {"launchParameter", tagged ? ", .param.u64 %launch" : ""},
       {"verify", verify},
       {"limits", LimitsSymbol},
       {"teamBytesPerWarp", TeamBytesPerWarp},
       {"teamHeader", TeamHeaderBytes},
       {"reserved", tag.reservedStackBytes},
       {"team", TeamSymbol},
       {"availableOffset", AvailableBytesOffset},
       {"hardwareLimit", hardwareLimit},
       {"hardwareOffset", HardwareLimitOffset},
       {"teams", tagged ? startAsOneTeam() : ""},
       {"files", tag.requirements & abi::FileService ? writeErrnoReset() : ""},
       {"body", kernel.name}});
}

} // namespace warpstack::gcc::nvptx
