// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A directory that a setting names must exist only when device code uses files.
//
// RUN: rm -rf %t.d && mkdir %t.d && cd %t.d && %cc -O2 %s -o %t
// DEFINE: %{with} = %run -- env -u OMP_TARGET_OFFLOAD
// RUN: %{with} WARPSTACK_FS_ROOT=made %t && test -e made/note
// RUN: %fails %{with} WARPSTACK_FS_ROOT=missing %t 2>&1 | FileCheck %s
// RUN: test ! -e note
// CHECK: WARPSTACK_FS_ROOT: 'missing' is not a directory

#include <stdio.h>
#include <sys/stat.h>

int main(void) {
  mkdir("made", 0700);
#pragma omp target
  fclose(fopen("note", "w"));
}
