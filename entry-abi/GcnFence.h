// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The assembly of fences under GCC for amdgcn, whose own order nothing between
// workgroups.
#pragma once

// One GIMPLE serves every processor, so the assembler chooses. These are the
// sequences of LLVM's guide to the back end, for a fence that both releases and
// acquires. Only gfx90a and later of its line keep what the host shares in the
// second-level cache.
#define WARPSTACK_GCN_FENCE(gfx90aBefore, gfx90aAfter, gfx94Scope)             \
  ".if .amdgcn.gfx_generation_number >= 10\n\t"                                \
  "s_waitcnt vmcnt(0) lgkmcnt(0)\n\t"                                          \
  "s_waitcnt_vscnt null, 0\n\t"                                                \
  "buffer_gl1_inv\n\t"                                                         \
  "buffer_gl0_inv\n\t"                                                         \
  ".elseif .amdgcn.gfx_generation_minor >= 4\n\t"                              \
  "buffer_wbl2 " gfx94Scope "\n\t"                                             \
  "s_waitcnt vmcnt(0) lgkmcnt(0)\n\t"                                          \
  "buffer_inv " gfx94Scope "\n\t"                                              \
  ".elseif .amdgcn.gfx_generation_stepping == 10\n\t" gfx90aBefore             \
  "s_waitcnt vmcnt(0) lgkmcnt(0)\n\t" gfx90aAfter "buffer_wbinvl1_vol\n\t"     \
  ".else\n\t"                                                                  \
  "s_waitcnt vmcnt(0) lgkmcnt(0)\n\t"                                          \
  "buffer_wbinvl1_vol\n\t"                                                     \
  ".endif"

#define WARPSTACK_GCN_DEVICE_FENCE WARPSTACK_GCN_FENCE("", "", "sc1")
#define WARPSTACK_GCN_SYSTEM_FENCE                                             \
  WARPSTACK_GCN_FENCE("buffer_wbl2\n\t", "buffer_invl2\n\t", "sc0 sc1")
