// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// This code suits every processor of GCC 12, so it has no global_ instruction
// and no scalar s_mul_hi. A kernel starts with the dispatch packet in s[4:5],
// its arguments in s[8:9], the workgroup in s10 and the thread in v2.
#include "gcc-plugin/gcn/Support.h"

#include "entry-abi/LaunchBlock.h"
#include "gcc-plugin/gcn/Assembly.h"
#include "gcc-plugin/gcn/Layout.h"
#include "gcc-plugin/gcn/Reports.h"
#include "gcc-plugin/gcn/Teams.h"

namespace warpstack::gcc::gcn {
namespace {

/// Gives the bytes of a wave's private segment in s26.
std::string readPrivateBytes() {
  return fill(R"(
	s_load_dword s26, s[4:5], <offset>
	s_waitcnt lgkmcnt(0)
	s_mul_i32 s26, s26, <lanes>
)",
              {{"offset", PacketPrivateBytes}, {"lanes", WaveSize}});
}

/// Gives s[0:1] + s11 in s[24:25]. The upper bits of s1 are not the address's.
constexpr char AddWaveOffset[] = R"(	s_and_b32 s25, s1, 0xffff
	s_add_u32 s24, s0, s11
	s_addc_u32 s25, s25, 0
)";

std::string findWave() {
  return readPrivateBytes() + AddWaveOffset +
         fill(R"(
	s_add_u32 s24, s24, s26
	s_addc_u32 s25, s25, 0
	s_setpc_b64 s[18:19]
)",
              {});
}

//   GcnWave *wave = (GcnWave *)(base + bytes) - 1;
//   *wave = {launch, bytes - reserved, 0};
//   s11 = base + wave->stackBytes + (thread ? WorkerBytes : 0);
//   s[0:1] = (char *)wave - s11 - privateBytes;
std::string adoptStack(const Options &options) {
  return fill(R"(
	s_sub_u32 s2, s26, <record>
	s_add_u32 s2, s24, s2
	s_addc_u32 s3, s25, 0
	s_sub_u32 s26, s26, s28
	s_cselect_b32 s26, 0, s26
	s_min_u32 s26, s26, <most>
	v_readlane_b32 s11, v2, 0
	s_cmp_lg_u32 s11, 0
	s_cselect_b32 s11, <worker>, 0
	s_add_u32 s11, s11, s26
	s_add_u32 s11, s11, s24
	s_mov_b64 exec, 1
	v_mov_b32 v4, s2
	v_mov_b32 v5, s3
	v_mov_b32 v6, s30
	v_mov_b32 v7, s31
	v_mov_b32 v8, s26
	v_mov_b32 v9, 0
	flat_store_dwordx4 v[4:5], v[6:9]
	s_waitcnt vmcnt(0) lgkmcnt(0)
<team>	s_mov_b64 exec, -1
<private>	s_sub_u32 s0, s2, s26
	s_subb_u32 s1, s3, 0
	s_sub_u32 s0, s0, s11
	s_subb_u32 s1, s1, 0
	s_setpc_b64 s[18:19]
)",
              {{"record", sizeof(abi::GcnWave)},
               {"most", MostAvailableBytes},
               {"worker", WorkerBytes},
               {"team", options.launchBringsStacks() ? startAsOneTeam() : ""},
               {"private", readPrivateBytes()}});
}

std::string enterPrivateSegment() {
  return readPrivateBytes() + AddWaveOffset + "\ts_mov_b64 s[30:31], 0\n" +
         jump(AdoptStackSymbol);
}

std::string verifyHandshake() {
  return loadAddress(2, abi::HandshakeSymbol) +
         fill(R"(
	s_load_dword s12, s[2:3], 0
	s_waitcnt lgkmcnt(0)
	s_cmp_lt_u32 s12, <version>
	s_cbranch_scc1 .Lwarpstack_no_runtime
)",
              {{"version", abi::CurrentVersion}});
}

std::string refuseIfMore(abi::FaultKind kind, const char *needed,
                         const char *available) {
  return fill(R"(
	s_cmp_le_u32 <needed>, <available>
	s_cbranch_scc1 1f
	s_mov_b32 s32, <kind>
	s_mov_b32 s33, <needed>
	s_mov_b32 s34, <available>
	s_branch .Lwarpstack_refuse
1:
)",
              {{"kind", kind}, {"needed", needed}, {"available", available}});
}

//   base = stacks + (workgroup * launch->warpsPerSlot + thread) * bytes;
std::string enterFromLaunch() {
  static_assert(offsetof(abi::AppendedArguments, bytesPerWarp) == 8 &&
                offsetof(abi::LaunchBlock, slotCount) == 4 &&
                offsetof(abi::LaunchBlock, warpsPerSlot) == 8);
  return verifyHandshake() +
         fill(R"(
	s_load_dwordx2 s[2:3], s[8:9], <appended>
	s_load_dword s12, s[4:5], <workgroups>
	s_load_dword s13, s[4:5], <threads>
	s_waitcnt lgkmcnt(0)
	s_load_dwordx4 s[24:27], s[2:3], 0
	s_load_dwordx2 s[30:31], s[2:3], <launch>
	s_waitcnt lgkmcnt(0)
	s_load_dwordx4 s[20:23], s[30:31], 0
	s_waitcnt lgkmcnt(0)
	s_cmp_lt_u32 s20, <size>
	s_cbranch_scc1 .Lwarpstack_no_runtime
<warps><slots><bytes>	v_readlane_b32 s13, v2, 0
	s_mul_i32 s12, s10, s22
	s_add_u32 s12, s12, s13
	v_mov_b32 v4, s12
	v_mul_hi_u32 v4, v4, s26
	s_mul_i32 s12, s12, s26
	v_readlane_b32 s13, v4, 0
	s_add_u32 s24, s24, s12
	s_addc_u32 s25, s25, s13
<adopt>.Lwarpstack_refuse:
<refuse>.Lwarpstack_no_runtime:
<noRuntime>)",
              {{"appended", offsetof(abi::GcnArguments, appended)},
               {"workgroups", PacketWorkgroups},
               {"threads", PacketThreads},
               {"launch", offsetof(abi::AppendedArguments, launchBlock)},
               {"size", sizeof(abi::LaunchBlock)},
               {"warps", refuseIfMore(abi::SlotTooSmall, "s13", "s22")},
               {"slots", refuseIfMore(abi::TooFewSlots, "s12", "s21")},
               {"bytes", refuseIfMore(abi::StackOverflow, "s28", "s26")},
               {"adopt", jump(AdoptStackSymbol)},
               {"refuse", jump(RefuseLaunchSymbol)},
               {"noRuntime", jump(NoRuntimeSymbol)}});
}

/// The prebuilt kernels _init_array and _fini_array call constructors and
/// destructors on a private segment. Ours come first, and give it a limit.
/// Since _init_array runs as the image loads, an image with no runtime does
/// not.
std::string adoptPrebuiltKernels(const Options &options) {
  std::string enter =
      fill("\ts_mov_b32 s28, <reserved>\n",
           {{"reserved", reservedBytes(options.processor, /*fortran=*/true)}}) +
      jump(EnterPrivateSymbol);
  return defineFunction(
             "__warpstack_before_constructors",
             (options.launchBringsStacks() ? verifyHandshake() : "") + enter) +
         defineFunction("__warpstack_before_destructors", enter) + R"(
	.section .preinit_array,"aw",@preinit_array
	.p2align 3
	.quad __warpstack_before_constructors
	.section .fini_array.99999,"aw",@fini_array
	.p2align 3
	.quad __warpstack_before_destructors
)";
}

std::string defineHandshake() {
  return fill(R"(
	.data
	.p2align 2
	.globl <symbol>
	.type <symbol>,@object
	.size <symbol>, 4
<symbol>:
	.long 0
)",
              {{"symbol", abi::HandshakeSymbol}});
}

} // namespace

std::string writeSupport(const Options &options) {
  std::string text = defineFunction(WaveSymbol, findWave()) +
                     defineFunction(AdoptStackSymbol, adoptStack(options)) +
                     defineFunction(EnterPrivateSymbol, enterPrivateSegment()) +
                     writeReports(options);
  if (options.launchBringsStacks())
    text += defineHandshake() + writeTeamsFunctions() +
            defineFunction(EnterLaunchSymbol, enterFromLaunch());
  return text + adoptPrebuiltKernels(options);
}

} // namespace warpstack::gcc::gcn
