// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// What `warpstack cc` adds for GCC.
//
// Nothing for a program with no device code.
// RUN: warpstack flags %gcc -O2 | not grep .
// RUN: warpstack flags %gcc -fopenmp -foffload=disable | not grep .
// RUN: warpstack flags %gcc -fopenmp -foffload=nvptx-none -foffload=disable \
// RUN:   | not grep .
//
// nvptx is a target by default, and a link may name libgomp alone.
// RUN: warpstack flags %gcc -fopenmp | grep -F -- -fplugin=%plugin
// RUN: warpstack flags %gcc -lgomp | grep -F -- -fplugin=%plugin
//
// Another GCC, with no offload compilers of its own, is left to its host code.
// RUN: warpstack flags %S/Inputs/gcc-99 -fopenmp > %t.flags && not grep . %t.flags
// RUN: not warpstack flags %S/Inputs/gcc-99 -fopenmp -foffload=nvptx-none 2>&1 \
// RUN:   | grep 'supported with GCC 12, .*, and this is GCC 99'
//
// An object links after the plugins that compiled it have moved.
// RUN: warpstack flags %gcc -fopenmp -c | not grep -e /warpstack.so
// RUN: mkdir -p %t.moved && cp %gcc-files/warpstack_host.so %t.moved
// RUN: %gcc -fopenmp -foffload=nvptx-none -I %S/../Inputs -flto -c %s -o %t.moved.o \
// RUN:   -fplugin=%t.moved/warpstack_host.so && rm -r %t.moved
// RUN: %cc -flto %t.moved.o -o %t.linked
//
// RUN: warpstack flags --no-plugin %gcc -fopenmp \
// RUN:   | not grep -e -fplugin -e -lwarpstack
//
// With or without the plugin, a recursive program links as a PIE with no word
// and no text relocation, whatever ptxas is on the path.
// RUN: mkdir -p %t.bin && ln -sf /bin/false %t.bin/ptxas
// RUN: env PATH=%t.bin:$PATH %cc -O2 %s -o %t 2>&1 | count 0
// RUN: env PATH=%t.bin:$PATH %stock-cc -O2 %s -o %t.stock 2>&1 | count 0
// RUN: %cc -O2 -shared -fPIC %s -o %t.so 2>&1 | count 0
// RUN: readelf -d %t %t.stock %t.so \
// RUN:   | FileCheck %s --implicit-check-not=TEXTREL
// CHECK-COUNT-2: Flags: PIE
//
// Without a GPU it runs on the host, and libgomp's AMD plugin keeps quiet.
// RUN: %t 2>&1 | count 0
// RUN: %t.stock 2>&1 | count 0

#include <stdlib.h>
#include <unistd.h>

#pragma omp declare target
int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }
#pragma omp end declare target

int main(int argc, char **argv) {
  int result = 0;
#pragma omp target map(from : result)
  result = fibonacci(9 + argc);
  int mayComplain = access("/dev/kfd", F_OK) != 0 && !getenv("HSA_RUNTIME_LIB");
  return result != 55 || mayComplain;
}
