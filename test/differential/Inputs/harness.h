// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Runs generated programs, and prints their results.
#pragma once

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

struct Program {
  const char *name;
  uint64_t (*run)(void);
};

#ifdef COUNT_STEPS
// Built with -fsanitize-coverage=trace-pc, which calls this in each basic
// block. Unlike a time-out, it drops the same programs on every machine.
#include <setjmp.h>
static uint64_t steps;
static jmp_buf giveUp;

__attribute__((no_sanitize_coverage)) void __sanitizer_cov_trace_pc(void) {
  if (++steps == COUNT_STEPS)
    longjmp(giveUp, 1);
}

static void report(const struct Program *program) {
  steps = 0;
  if (setjmp(giveUp))
    return;
  unsigned long result = program->run();
  printf("%s %lx %lu\n", program->name, result, (unsigned long)steps);
}
#else
static void report(const struct Program *program) {
  printf("%s %lx\n", program->name, (unsigned long)program->run());
  fflush(stdout);
}
#endif

struct Launch {
  uint64_t (*run)(int teams, int threads);
  int teams, threads;
};

// In each round, every host thread makes one of the launches.
static inline uint64_t launchAtOnce(const struct Launch *launches, int rounds,
                                    int hostThreads) {
  uint64_t hash = 0;
  for (; rounds--; launches += hostThreads) {
    uint64_t results[hostThreads];
#pragma omp parallel for num_threads(hostThreads)
    for (int i = 0; i < hostThreads; i++)
      results[i] = launches[i].run(launches[i].teams, launches[i].threads);
    for (int i = 0; i < hostThreads; i++)
      hash = mix(hash, results[i]);
  }
  return hash;
}

// A fault ends the process, so the argument says how many programs to skip.
#define RUN_PROGRAMS(...)                                                      \
  int main(int argc, char **argv) {                                            \
    const struct Program all[] = {__VA_ARGS__};                                \
    for (size_t i = argc > 1 ? atoi(argv[1]) : 0;                              \
         i < sizeof all / sizeof *all; i++)                                    \
      report(&all[i]);                                                         \
  }
