// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A recursive call in a loop leaves the back end no irreducible cycle, and one
// edge back in each loop.
//
// RUN: %to-gcn -mcpu=gfx90a -O2 -S -emit-llvm -fno-discard-value-names %s -o %t.ll
// RUN: %opt -passes='print<cycles>' -disable-output %t.ll 2>&1 | FileCheck %s
// CHECK-LABEL: CycleInfo for function: visit{{$}}
// CHECK-NEXT: depth=1: entries({{[^ ]+}})
// CHECK-NOT: entries({{[^ )]+}} {{.*}})
// RUN: %if !clang-21+ %{ grep -q amdgpu-prealloc-sgpr-spill-vgprs %t.ll %}
//
// RUN: %gcn-llc -mcpu=gfx90a -stop-before=amdgpu-isel %t.ll -o - | FileCheck %s --check-prefix=LATCH
// LATCH-LABEL: define {{.*}}@visit(
// LATCH: dispatch: {{ *}}; preds = %round, %{{[^,]+$}}

static int visit(const int *tree, int node) {
  int sum = node;
  for (int child = 0; child < tree[node]; child++)
    sum = sum * 3 + (tree[child] ? visit(tree, node + child) : 1);
  return sum;
}

__attribute__((amdgpu_kernel)) void kernel(int *out) {
  *out = visit(out, *out);
}
