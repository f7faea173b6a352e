// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// exit in a region runs the host's handlers, and loses nothing that was
// written.
//
// RUN: %cc -O2 %s -o %t && rm -f %t.log
// RUN: { %run -- %t %t.log 2>&1 || echo status $?; } > %t.out
// RUN: FileCheck %s --implicit-check-not=libgomp: --implicit-check-not='{{^}}warpstack:' < %t.out
// RUN: grep -x unclosed %t.log

#include "check.h"

// CHECK: from the device
// CHECK: from the handler
// CHECK: status 42
static void sayGoodbye(void) { puts("from the handler"); }

int main(int argc, char **argv) {
  char path[4096];
  snprintf(path, sizeof path, "%s", argv[1]);
  atexit(sayGoodbye);
#pragma omp target teams distribute parallel for num_teams(3) map(to : path)
  for (int i = 0; i < 100; i++)
    if (i == 57) {
      fputs("unclosed\n", fopen(path, "w"));
      puts("from the device");
      exit(42);
    }
}
