// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// What `warpstack cc` adds for amdgcn.
//
// The archive is that of the last -march that reaches this target.
// DEFINE: %{flags} = warpstack flags %gcc -fopenmp
// RUN: %{flags} -foffload=amdgcn-amdhsa=-march=%arch | grep /%arch/lib
// RUN: %{flags} -foffload-options='-march=gfx900 -O1 -march=%arch' \
// RUN:   -foffload-options=nvptx-none=-march=sm_80 | grep /%arch/lib
// RUN: %{flags} -foffload=nvptx-none | not grep -e amdgcn -e gomp-gcn
// RUN: %{flags} -foffload=amdgcn-amdhsa | not grep -e nvptx -e quiet-gcn
//
// A generic target stands in for a processor that has no libraries of its own.
// RUN: %if gcc-16+ %{ %{flags} -foffload-options=amdgcn-amdhsa=-march=gfx942 \
// RUN:   | grep -e '-march=gfx9-4-generic.*/gfx9-4-generic/lib' %}
//
// With no target named and no GPU, it links and runs without a word.
// RUN: warpstack cc %gcc -O2 -fopenmp %s -o %t 2>&1 | count 0
// RUN: %t 2>&1 | count 0

#include <assert.h>
#include <stdio.h>

int main(int argc, char **argv) {
#pragma omp target
  {
    assert(argc == 1);
    fflush(stdout);
  }
}
