// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A kernel can use a stream that host code opened, and its printf keeps its
// order with a stream that turns out to be stdout.
//
// RUN: rm -rf %t.d && mkdir %t.d && cd %t.d && %cuda-cc -O2 %s -o %t
// RUN: %run -- %t | grep -x 'printf 0 printf 1 '
// RUN: %run -- %t log && printf 'host 0 1 end' | cmp - log
// A program that ignores the trap of a null stream still fails.
// RUN: not %run -- %t no/where 2>&1 | grep 'fprintf was given a null stream'

#include <cstdio>

__global__ void append(FILE *log, int number) {
  printf("printf ");
  fprintf(log, "%d ", number);
}

int main(int argc, char **argv) {
  FILE *log = argc > 1 ? fopen(argv[1], "w") : stdout;
  bool isFile = log && log != stdout;
  if (isFile)
    fputs("host ", log);
  for (int number = 0; number < 2; number++)
    append<<<1, 1>>>(log, number);
  cudaDeviceSynchronize();
  return isFile && (fputs("end", log) == EOF || fclose(log) != 0);
}
