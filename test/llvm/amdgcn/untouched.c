// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A kernel that needs nothing is the same with and without the plugin, even
// beside one that does.
//
// DEFINE: %{body} = sed -n '/^plain:/,/end_amdhsa_kernel/p'
// RUN: %to-gcn -mcpu=gfx90a -O2 -S %s -o - | %{body} > %t.body
// RUN: %stock-to-gcn -mcpu=gfx90a -O2 -S %s -o - | %{body} | diff - %t.body
// RUN: grep -q s_endpgm %t.body

__attribute__((amdgpu_kernel)) void plain(int *out, int index) {
  volatile int small[16];
  small[index] = index;
  *out = small[*out];
}

__attribute__((amdgpu_kernel)) void large(int *out, int index) {
  volatile int frame[4000];
  frame[index] = 1;
  *out = frame[*out];
}
