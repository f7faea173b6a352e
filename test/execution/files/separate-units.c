// Without link-time optimization, a kernel's tag cannot tell that another unit
// uses files.
//
// RUN: %cc -O2 %if clang %{ -fno-offload-lto %} -c %s -DOTHER -o %t.other.o
// RUN: %cc -O2 %if clang %{ -fno-offload-lto %} %s %t.other.o -o %t
// RUN: %passes-on-device %t

#include <omp.h>
#include <stdio.h>

#pragma omp declare target
void say(int isOnHost);
#ifdef OTHER
void say(int isOnHost) { fprintf(stdout, "%s\n", isOnHost ? "host" : "ok"); }
#endif
#pragma omp end declare target

#ifndef OTHER
int main(void) {
#pragma omp target
  say(omp_is_initial_device());
}
#endif
