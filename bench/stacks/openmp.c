// usage: openmp WORKLOAD REPEATS
// Prints the seconds that a workload takes once its kernel is warm.
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define NOINLINE __attribute__((noinline))
// One thread, so that a warp's instructions are that thread's.
#define ON_ONE_THREAD _Pragma("omp target teams num_teams(1) thread_limit(1)")
// A lone thread's shared locals would go to shared memory.
#define ON_ONE_WARP _Pragma("omp target parallel num_threads(32)")

#pragma omp declare target
// The baseline for the next two: the same body with no frame.
NOINLINE int withoutFrame(int index);
NOINLINE int withFrame(int index);
NOINLINE int withSharedLocal(int index);

#ifndef CALLERS_ONLY
volatile int buffer[512];
volatile int *volatile board;

int withoutFrame(int index) {
  buffer[index] = index;
  return buffer[index];
}

int withFrame(int index) {
  volatile int frame[512];
  frame[index] = index;
  return frame[index];
}

int withSharedLocal(int index) {
  volatile int local[16];
  board = local;
  local[index] = index;
  return local[index];
}
#endif
#pragma omp end declare target

#ifndef CALLEES_ONLY
// A dynamic allocation leaves the kernel with no bound, so each frame checks
// itself. Stock Clang cannot compile one.
#ifdef STOCK
#define DYNAMIC(count) volatile int mine[8];
#else
#define DYNAMIC(count) volatile int mine[(count) % 8 + 1];
#endif

#define DEFINE_CALLS(name, where, callee)                                      \
  static void name(int repeats) {                                              \
    where {                                                                    \
      DYNAMIC(repeats)                                                         \
      _Pragma("clang loop unroll(disable)") for (int i = 0; i < repeats; i++)  \
          mine[0] = callee(i % 16);                                            \
    }                                                                          \
  }
DEFINE_CALLS(baseline, ON_ONE_THREAD, withoutFrame)
DEFINE_CALLS(frames, ON_ONE_THREAD, withFrame)
DEFINE_CALLS(teamBaseline, ON_ONE_WARP, withoutFrame)
DEFINE_CALLS(sharedLocals, ON_ONE_WARP, withSharedLocal)

#ifdef WALK
#pragma omp declare target
#include "tree.h"
#pragma omp end declare target

static void walk(int repeats) {
  plant(tree);
#pragma omp target update to(tree)
#pragma omp target parallel num_threads(128)
  for (int i = 0; i < repeats; i++)
    buffer[0] = visit(0, omp_get_thread_num() + i);
}
#endif

static void launches(int repeats) {
  for (int i = 0; i < repeats; i++)
    frames(1);
}

int main(int argc, char **argv) {
  static const struct {
    const char *name;
    void (*run)(int);
  } workloads[] = {{"baseline", baseline},
                   {"frames", frames},
                   {"team-baseline", teamBaseline},
                   {"shared-locals", sharedLocals},
#ifdef WALK
                   {"walk", walk},
#endif
                   {"launches", launches}};
  for (size_t i = 0; argc == 3 && i < sizeof workloads / sizeof *workloads; i++)
    if (strcmp(argv[1], workloads[i].name) == 0) {
      workloads[i].run(1);
      double start = omp_get_wtime();
      workloads[i].run(atoi(argv[2]));
      printf("%.6f\n", omp_get_wtime() - start);
      return 0;
    }
  fprintf(stderr, "usage: %s WORKLOAD REPEATS\n", argv[0]);
  return 2;
}
#endif
