// Beside a cycle of calls, NVIDIA's driver gives a kernel only its limit of
// 1 KiB. The runtime raises that to what the frames really take, and to any
// setting.
//
// RUN: %cc -O2 %s -o %t && %passes-on-device %t
// RUN: %if nvptx %{ %expect-stats %t.json 'hardware_stack_peak > 2048' %}
// RUN: %cc -O2 -DRECURSES %s -o %t.guarded && %passes-on-device %t.guarded
// RUN: %if nvptx %{ env WARPSTACK_HARDWARE_STACK_SIZE=600K \
// RUN:   %fails %run -- %t 2>&1 | grep 'cannot size the hardware stack' %}

#include "check.h"

#pragma omp declare target
typedef long Step(void *self, long depth);

NOINLINE long descend(void *self, long depth) {
#ifdef RECURSES
  Step *volatile next = (Step *)self;
  return depth ? next(self, depth - 1) * 3 % 1009 + depth : 1;
#else
  return depth + !self;
#endif
}

static NOINLINE double level0(const volatile double *from) {
  return descend((void *)descend, (long)from[2]);
}

#define EACH(X)                                                                \
  X(0)                                                                         \
  X(1)                                                                         \
  X(2) X(3) X(4) X(5) X(6) X(7) X(8) X(9) X(10) X(11) X(12) X(13) X(14) X(15)
#define LOAD(n) double v##n = from[n];
#define ADD(n) sum = sum / 2 + v##n;

// Sixteen values are live across each call. The array is too small for Clang to
// move.
#define LEVEL(name, callee)                                                    \
  static NOINLINE double name(const volatile double *from) {                   \
    volatile char array[200];                                                  \
    array[(int)from[1]] = 1;                                                   \
    EACH(LOAD)                                                                 \
    double sum = callee(from);                                                 \
    EACH(ADD)                                                                  \
    return sum + array[(int)from[1]];                                          \
  }
#define FOUR_LEVELS(name, callee)                                              \
  LEVEL(name##a, callee)                                                       \
  LEVEL(name##b, name##a) LEVEL(name##c, name##b) LEVEL(name, name##c)

FOUR_LEVELS(level4, level0)
FOUR_LEVELS(level8, level4)
FOUR_LEVELS(level12, level8)
FOUR_LEVELS(level16, level12)
FOUR_LEVELS(level20, level16)
#pragma omp end declare target

int main(void) {
  double numbers[16], result;
  for (int i = 0; i < 16; i++)
    numbers[i] = i;
#pragma omp target map(to : numbers) map(from : result)
  result = level20(numbers);
  EXPECT(result == level20(numbers));
  puts("ok");
}
