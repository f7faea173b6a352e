// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A device archive built with the plugin's `library` option has checks, serves
// simd lanes, and keeps its variables out of the host's table.
//
// RUN: target=%if nvptx %{nvptx-none%} %else %{amdgcn-amdhsa%}
// RUN: %gxx -O2 -fopenmp -foffload=$target -flto -fno-pic -DMEMBER \
// RUN:   -I %S/../../Inputs -c %s -o %t.gimple.o
// RUN: env GCC_OFFLOAD_OMP_REQUIRES_FILE=%t.requires %accel -O2 -m64 -mgomp -fopenmp \
// RUN:   %if nvptx %{ -fno-pic -Wa,--no-verify %} %else %{ -fPIC -march=%built-for %} \
// RUN:   -foffload-abi=lp64 -fplugin=%gcc-files/warpstack.so \
// RUN:   -fplugin-arg-warpstack-library -c -x lto %t.gimple.o -o %t.member.o
// RUN: rm -rf %t.d && mkdir %t.d && llvm-ar rc %t.d/libmember.a %t.member.o
// RUN: echo 'int member(int id) { return 0; }' | %gcc -xc -c - -o %t.host.o
// RUN: %cxx -O2 %s %t.host.o -o %t \
// RUN:   -foffload-options='%if amdgcn %{-Wl,%}-L%t.d -lmember'
// RUN: %passes-on-device %t
// RUN: not %run --stack-size %if nvptx %{4K%} %else %{256B%} \
// RUN:   -- %t 2>&1 | FileCheck %s
// CHECK: warpstack: stack overflow in kernel
// CHECK-NEXT: in function member

#include "check.h"

#pragma omp declare target
extern "C" int member(int id);

#ifdef MEMBER
int offset = 3;

int member(int id) {
  char array[300];
  fill(array, sizeof array, id + offset);
  return holds(array, sizeof array, id + 3);
}
#endif
#pragma omp end declare target

#ifndef MEMBER
int main() {
  int good = 0;
#pragma omp target simd reduction(+ : good) map(good)
  for (int i = 0; i < 40; i++)
    good += member(i);
  EXPECT(good == 40);
  puts("ok");
}
#endif
