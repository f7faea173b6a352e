// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The entry, tag and table, assembled and linked for each processor.
//
// DEFINE: %{for} = warpstack cc %gcc -O2 -fopenmp -foffload=amdgcn-amdhsa %s
// RUN: %processors > %t.all && test $(wc -l < %t.all) -ge 3
// RUN: for processor in $(cat %t.all) %arch; do \
// RUN:   %gcn %t %{for} -foffload-options=-march=$processor \
// RUN:   | FileCheck %s -DPROCESSOR=${processor/fiji/gfx803} \
// RUN:     --check-prefixes=CHECK,%if gcc-13+ %{GLOBAL%} %else %{PRIVATE%} \
// RUN:   || exit; done
//
// CHECK:        .amdgcn_target "{{.*}}[[PROCESSOR]]
// CHECK:        .amdhsa_kernel main._omp_fn.0
// PRIVATE:      .amdhsa_system_sgpr_private_segment_wavefront_offset 0
// CHECK:        .amdhsa_private_segment_fixed_size 0
// CHECK:        .kernarg_segment_size: 8
// CHECK:        .private_segment_fixed_size: 0
// CHECK:        {{^}}main._omp_fn.0:
// PRIVATE:      ; outgoing args size
// GLOBAL:       s_addc_u32 s17, s15, 0
// GLOBAL-NEXT:  s_mov_b64 s[36:37], s[24:25]
// GLOBAL-NEXT:  s_mov_b64 s[38:39], s[26:27]
// CHECK-NEXT:   s_mov_b32 s28, [[#RESERVED:]]
// CHECK-NEXT:   s_getpc_b64
// CHECK-NEXT:   __warpstack_enter@rel32@lo
// CHECK-NEXT:   __warpstack_enter@rel32@hi
// CHECK-NEXT:   s_swappc_b64
// CHECK-NEXT:   s_mov_b64 s[14:15], s[24:25]
// CHECK-NEXT:   s_mov_b64 s[16:17], s[24:25]
// GLOBAL-NEXT:  s_mov_b64 s[24:25], s[36:37]
// GLOBAL-NEXT:  s_mov_b64 s[26:27], s[38:39]
// CHECK-NEXT:   s_sub_u32 s22, s11, s16
// CHECK-NEXT:   s_cmp_lt_i32 s22, 4096
// CHECK-NEXT:   s_cbranch_scc1
// CHECK-NEXT:   :
// CHECK-NEXT:   s_add_u32 s16, s16, 4096
// CHECK-NOT:    {{s0|s11}}
// CHECK:        gomp_gcn_enter_kernel
//
// Version 2; 1 own argument in 8 bytes; 3 appended; requirements 1, 2, 8, 16
// and 32; it may overlap; 4096 known.
// CHECK:        {{^}}__warpstack_tag_main._omp_fn.0:
// CHECK-NEXT:   .byte 87, 84, 65, 71, 2, 0, 40, 0, 1, 0, 3, 0, 8, 0, 0, 0, 59, 0, 0, 0, 16, 0, 0, 0, 0, 16, 0, 0, 0, 0, 0, 0, {{[0-9]+}}, [[#div(RESERVED,256)]], 0, 0,
//
// The handshake comes before any appended argument.
// CHECK:        {{^}}__warpstack_enter:
// CHECK-NOT:    {{s\[(8:9|4:5)\]}}
// CHECK:        __warpstack_runtime_version@rel32@lo
// CHECK:        s_cbranch_scc1
// PRIVATE-NEXT: s_load_dwordx2 s[22:23], s[8:9], 8
// GLOBAL-NEXT:  s_load_dwordx2 s[22:23], s[4:5], 8
//
// Fiji's trap handler needs the queue.
// RUN: llvm-objdump --disassemble-symbols=__warpstack_report_fault %t.hsaco \
// RUN:   | FileCheck %s --check-prefix=TRAP
// TRAP:      s_mov_b64 s[0:1], s[
// TRAP-NEXT: s_trap 2
//
// RUN: llvm-readelf --dyn-syms %t.hsaco | FileCheck %s --check-prefix=SYMBOLS
// SYMBOLS-DAG: 40 OBJECT GLOBAL {{.*}} __warpstack_tag_main._omp_fn.0
// SYMBOLS-DAG:  4 OBJECT GLOBAL {{.*}} __warpstack_runtime_version
// SYMBOLS-DAG:    OBJECT GLOBAL {{.*}} __warpstack_symtab_
//
// RUN: warpstack inspect %t | FileCheck %s --check-prefix=INSPECT -DARCH=%arch
// INSPECT:      [[ARCH]]
// INSPECT:      main._omp_fn.0
// INSPECT:      entry ABI version 2
// INSPECT:      stack {{.*}}4096 bytes a thread
// INSPECT-NEXT: warp-owns-stack
//
// RUN: not %{for} -foffload-options=amdgcn-amdhsa=-march=gfx1200 2>&1 \
// RUN:   | grep "'gfx1200': GCC .. has libraries only for .*%arch"

int main(int argc, char **argv) {
#pragma omp target
  {
    volatile int frame[1024];
    frame[argc] = 1;
  }
}
