// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Output that is lost when no call is left to report it fails the program, and
// an export destroys nothing.
//
// RUN: rm -rf %t.d && mkdir -p %t.d/full && cd %t.d
// RUN: %cc -O2 %s -o %t
// DEFINE: %{export} = --fs memory --fs-export
//
// RUN: ln -s /dev/full full/done && ln -s /dev/full open
// RUN: not %run %{export} full -- %t once 2>&1 | grep 'cannot write.*No space'
// RUN: not %run -- %t once 2>&1 | grep 'what it wrote was lost: No space'
//
// RUN: mkdir trap && echo good > trap/open
// RUN: %fails %run %{export} trap -- %t trap 2>&1 | grep 'open at the trap'
// RUN: grep -x 'device 0' trap/done trap/open.partial-* && grep -x good trap/open
// RUN: %fails %run %{export} wild -- %t wild
// RUN: grep -x 'device 0' wild/done
//
// RUN: not %run --sim=%arch,%arch %{export} two -- %t devices 2>&1 \
// RUN:   | grep 'another device or process has written it'
// RUN: test "$(sort two/done* | xargs)" = 'device 0 device 1'
// A later run replaces the files.
// RUN: %run %{export} two -- %t once && grep -x 'device 0' two/done
#include <omp.h>
#include <stdio.h>

int main(int argc, char **argv) {
  char job = argv[1][0];
  for (int device = 0; device <= (job == 'd'); device++) {
#pragma omp target device(device)
    if (!omp_is_initial_device()) {
      FILE *done = fopen("done", "a");
      fprintf(done, "device %d\n", device);
      fclose(done);
      fprintf(fopen("open", "w"), "device %d\n", 0);
    }
  }
  // This kernel uses no file.
#pragma omp target
  if (job == 't')
    __builtin_trap();
  else if (job == 'w')
    *(volatile int *)(8L * argc) = 0;
}
