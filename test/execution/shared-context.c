// Another library retains and releases the primary context between regions, as
// MPI's transports do. Stacks and open files outlast that.
// REQUIRES: nvptx
//
// RUN: %cc -O2 %s -o %t && %passes-on-device %t

#define _GNU_SOURCE
#include "check.h"

#include <dlfcn.h>

#pragma omp declare target
static FILE *file;
#pragma omp end declare target

static long append(void) {
  long position = -1;
#pragma omp target map(position)
  {
    volatile char frame[2000];
    fill(frame, sizeof frame, 1);
    file = file ? file : tmpfile();
    fputc('x', file);
    if (holds(frame, sizeof frame, 1))
      position = ftell(file);
  }
  return position;
}

// What a library that is loaded now, and linked with the driver, would get.
static void *findInDriver(const char *name) {
  void *global = dlsym(RTLD_DEFAULT, name);
  return global ? global : dlsym(dlopen("libcuda.so.1", RTLD_LAZY), name);
}

int main(void) {
  for (int round = 1; round <= 3; round++) {
    EXPECT(append() == round);
    int (*retain)(void **, int) = findInDriver("cuDevicePrimaryCtxRetain");
    int (*release)(int) = findInDriver("cuDevicePrimaryCtxRelease_v2");
    void *context;
    EXPECT(retain(&context, 0) == 0 && release(0) == 0);
  }
  puts("ok");
}
