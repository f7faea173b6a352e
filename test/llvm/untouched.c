// A kernel that needs no stack has the same instructions with and without the
// plugin, even beside one that does. It is still tagged.
//
// DEFINE: %{opt} =
// DEFINE: %{body} = sed -n '/entry plain(/,/^}/p'
// DEFINE: %{check} = \
// DEFINE:   %to-ptx %{opt} %s -o %t.ptx && %stock-to-ptx %{opt} %s -o %t.stock.ptx && \
// DEFINE:   %{body} %t.ptx > %t.body && %{body} %t.stock.ptx | diff - %t.body && \
// DEFINE:   grep -q 'ret;' %t.body && FileCheck %s < %t.ptx && %assemble %t.ptx
// REDEFINE: %{opt} = -O0
// RUN: %{check}
// REDEFINE: %{opt} = -O2
// RUN: %{check}

// CHECK: __warpstack_tag_plain[40] = {87, 84, 65, 71, 2, 0, 40, 0, 2, 0, 0, 0, 12{{(, 0)*}}};
__attribute__((nvptx_kernel)) void plain(int *out, int index) {
  volatile int small[16];
  for (int i = 0; i < 16; i++)
    small[i] = i;
  *out = small[index];
}

__attribute__((nvptx_kernel)) void large(int *out, int index) {
  volatile int frame[4000];
  frame[index] = 1;
  *out = frame[*out];
}
