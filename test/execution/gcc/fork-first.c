// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A child that is forked before the first region can offload, as can its
// parent.
//
// RUN: %cc -O2 %s -o %t && %passes-on-device %t
//
// With no GPU the program runs on the host, and nothing complains.
// RUN: env CUDA_VISIBLE_DEVICES= ROCR_VISIBLE_DEVICES= %t > %t.out 2>&1
// RUN: echo 'the child ran on the host' | diff - %t.out

#include "check.h"

#include <omp.h>
#include <sys/wait.h>
#include <unistd.h>

static int offloads(int size) {
  int good = 0;
#pragma omp target map(from : good)
  {
    char array[size];
    fill(array, size, 1);
    good = holds(array, size, 1) && !omp_is_initial_device();
  }
  return good;
}

int main(void) {
  pid_t child = fork();
  if (child == 0)
    return !offloads(10);
  int status = 0;
  EXPECT(waitpid(child, &status, 0) == child && WIFEXITED(status));
  if (WEXITSTATUS(status) != 0) {
    puts("the child ran on the host");
    return 0;
  }
  EXPECT(offloads(20));
  puts("ok");
}
