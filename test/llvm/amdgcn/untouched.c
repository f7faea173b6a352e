// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A kernel that needs nothing is the same with and without the plugin. Beside
// one that does, it gets the module's scalar register
// allocator.
//
// DEFINE: %{body} = sed -n '/^plain:/,/end_amdhsa_kernel/p'
// RUN: %to-gcn -mcpu=gfx90a -O2 -DALONE -S %s -o - | %{body} > %t.alone
// RUN: %stock-to-gcn -mcpu=gfx90a -O2 -DALONE -S %s -o - | %{body} \
// RUN:   | diff - %t.alone
// RUN: %to-gcn -mcpu=gfx90a -O2 -S %s -o - | %{body} > %t.body
// RUN: %stock-to-gcn -mcpu=gfx90a -O2 -S %s -o - -mllvm -sgpr-regalloc=basic \
// RUN:   | %{body} | diff - %t.body
// RUN: grep -q s_endpgm %t.alone
// RUN: grep -q s_endpgm %t.body

__attribute__((amdgpu_kernel)) void plain(int *out, int index) {
  volatile int small[16];
  small[index] = index;
  *out = small[*out];
}

#ifndef ALONE
__attribute__((amdgpu_kernel)) void large(int *out, int index) {
  volatile int frame[4000];
  frame[index] = 1;
  *out = frame[*out];
}
#endif
