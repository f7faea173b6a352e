// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// What generated programs share. Without OpenMP they give the expected results.
#pragma once

#include <limits.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#ifdef _OPENMP
#include <omp.h>
// Part of every result, so that falling back to the host changes it.
#define FELL_BACK omp_is_initial_device()
#else
#define FELL_BACK 0
#endif

#define NOINLINE __attribute__((noinline))

static inline uint64_t mix(uint64_t hash, uint64_t value) {
  hash = (hash ^ value) * 0x9e3779b97f4a7c15;
  return hash ^ hash >> 29;
}

// Every byte near either end of an array, where neighbours would collide, and
// a few between.
static inline uint32_t nextProbe(uint32_t index, uint32_t size) {
  if (index < 8 || index + 8 >= size)
    return index + 1;
  return index + size / 4 + 8 < size ? index + size / 4 : size - 8;
}

static NOINLINE void paint(void *array, uint32_t size, uint64_t hash) {
  for (uint32_t i = 0; i < size; i = nextProbe(i, size))
    ((volatile uint8_t *)array)[i] = (hash >> i % 32) + i;
}

static NOINLINE uint64_t survey(const void *array, uint32_t size) {
  uint64_t hash = size;
  for (uint32_t i = 0; i < size; i = nextProbe(i, size))
    hash = hash * 263 + ((const volatile uint8_t *)array)[i];
  return hash;
}

static NOINLINE uint64_t misalignment(const void *array, uintptr_t alignment) {
  volatile uintptr_t address = (uintptr_t)array;
  return address & (alignment - 1);
}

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

// A fault ends the process, so the argument says how many programs to skip.
#define RUN_PROGRAMS(...)                                                      \
  int main(int argc, char **argv) {                                            \
    const struct Program all[] = {__VA_ARGS__};                                \
    for (size_t i = argc > 1 ? atoi(argv[1]) : 0;                              \
         i < sizeof all / sizeof *all; i++)                                    \
      report(&all[i]);                                                         \
  }
