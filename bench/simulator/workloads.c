// usage: workloads NAME REPEATS
// Kernels that keep different parts of the simulator busy.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { Items = 1024, Window = 40 };

#pragma omp declare target
unsigned data[Items], out[Items];

static unsigned arithmetic(unsigned item, int round) {
  float real = item;
  for (int i = 0; i < 16 + round % 2; i++) {
    item = item * 1664525 + (item >> 7);
    real = real * 0.5F + (item & 255);
  }
  return item + (unsigned)real;
}

static unsigned memory(unsigned item, int round) {
  volatile unsigned window[Window];
  int count = Window - (item + round) % 8;
  for (int i = 0; i < count; i++)
    window[i] = data[(item + i) % Items];
  for (int i = count; i-- > 0;)
    item = 3 * item + window[i];
  return item;
}

__attribute__((noinline)) static unsigned visit(unsigned key, int depth) {
  if (depth == 0)
    return key;
  return visit(key + 1, depth - 1) * visit(key ^ 5, depth - 1) + 1;
}

static unsigned calls(unsigned item, int round) {
  return visit(item, 2 + round % 2);
}
#pragma omp end declare target

#define SPREAD_OVER_TEAMS                                                      \
  _Pragma("omp target teams distribute parallel for num_teams(4)")

#define DEFINE_KERNEL(work)                                                    \
  static void work##Kernel(int repeats) {                                      \
    SPREAD_OVER_TEAMS                                                          \
    for (unsigned item = 0; item < Items; item++) {                            \
      unsigned sum = 0;                                                        \
      for (int round = 0; round < repeats; round++)                            \
        sum += work(item ^ (sum & 1), round);                                  \
      out[item] = sum;                                                         \
    }                                                                          \
  }
DEFINE_KERNEL(arithmetic)
DEFINE_KERNEL(memory)
DEFINE_KERNEL(calls)

static void blocksKernel(int repeats) {
#pragma omp target teams distribute parallel for num_teams(repeats)            \
    thread_limit(64)
  for (int item = 0; item < 64 * repeats; item++)
    out[item % Items] = item % Items;
}

int main(int argc, char **argv) {
  static const struct {
    const char *name;
    void (*run)(int);
  } workloads[] = {{"arithmetic", arithmeticKernel},
                   {"memory", memoryKernel},
                   {"calls", callsKernel},
                   {"blocks", blocksKernel}};
  for (size_t i = 0; argc == 3 && i < sizeof workloads / sizeof *workloads; i++)
    if (strcmp(argv[1], workloads[i].name) == 0) {
      workloads[i].run(atoi(argv[2]));
      return 0;
    }
  fprintf(stderr, "usage: %s NAME REPEATS\n", argv[0]);
  return 2;
}
