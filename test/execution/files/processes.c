// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A program may change its directory, and fork. Its settings keep their
// meaning, and the child neither hangs nor writes the parent's data again.
//
// With GCC for amdgcn the child fails, and the shim takes seconds to end it.
// REQUIRES: nvptx || clang
// RUN: rm -rf %t.d && mkdir -p %t.d/root %t.d/elsewhere && cd %t.d
// RUN: %cc -O2 %s -o %t
// RUN: WARPSTACK_FS_ROOT=root WARPSTACK_STATS=stats %run -- %t | grep -x ok
// RUN: printf 'one\ntwo\n' | cmp - root/log
// RUN: %expect-stats stats 'rpc_round_trips > 0'
// RUN: WARPSTACK_FS=memory WARPSTACK_FS_EXPORT=out %run --profile -- %t 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=warpstack:
// RUN: cmp root/log out/log && rmdir elsewhere
// CHECK: warpstack: deepest stack use

#include "check.h"

#include <omp.h>
#include <sys/wait.h>
#include <unistd.h>

static void append(int isFirst) {
  int good = 0;
#pragma omp target map(from : good)
  {
    FILE *log = fopen("log", "a");
    good = !omp_is_initial_device() &&
           fputs(isFirst ? "one\n" : "two\n", log) != EOF;
  }
  EXPECT(good);
}

int main(void) {
  EXPECT(chdir("elsewhere") == 0);
  append(1);

  // The child ends after the parent has written more.
  int ends[2];
  EXPECT(pipe(ends) == 0);
  pid_t child = fork();
  if (child == 0) {
    char byte;
    alarm(60);
    exit(read(ends[0], &byte, 1) != 1);
  }
  append(0);
  EXPECT(write(ends[1], "", 1) == 1);
  // A stock runtime may give up on the device that its child has lost.
  int status = 0;
  EXPECT(waitpid(child, &status, 0) == child && WIFEXITED(status));
  puts("ok");
}
