// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// What GCC alone keeps in the warp's frame is not shared by a loop's lanes.
//
// REQUIRES: nvptx
// RUN: %cc -O1 %s -o %t.O1 -lm && %passes-on-device %t.O1
// RUN: %cc -O3 -g %s -o %t.O3 -lm && %passes-on-device %t.O3

#include "check.h"

#include <complex.h>
#include <math.h>

#define COUNT 40
#define APART __attribute__((noipa))

#pragma omp declare target
typedef int Vector __attribute__((vector_size(16)));
typedef struct {
  char parts[40];
} Parts;
typedef struct {
  float x, y;
} Point;

APART long upperHalf(__int128 wide) { return wide >> 64; }
APART int lastOf(Vector vector) { return vector[3]; }
APART double complex turn(double complex point) { return point * I; }
APART Point pointAt(int i) { return (Point){i, -i}; }
APART Parts make(int seed) {
  Parts made;
  fill(made.parts, sizeof made.parts, seed);
  return made;
}

static inline int chosenInCallee(int i) {
  char one[4], other[4];
  fill(one, 4, i);
  fill(other, 4, -i);
  return (i % 2 ? one : other)[i % 4];
}

// GCC inlines it late, and the end of the array's scope ends a block.
static inline int scopedInCallee(int i) {
  int value = i;
  for (int round = 0; round < i % 3; round++) {
    char array[8];
    fill(array, 8, i + round);
    value += holds(array, 8, i) + holds(array, 4, value) + array[i % 8];
  }
  if (i % 2) {
    char array[8];
    fill(array, 8, value);
    value += array[i % 8];
  }
  return value;
}

static inline int withArray(int i, int length) {
  char array[length];
  fill(array, length, i);
  return array[i % length];
}

// Each defines a function whose loop does `out[i] = value` after the rest.
#define LOOP(name, value, ...)                                                 \
  APART void name(double *out, int count) {                                    \
    _Pragma("omp simd") for (int i = 0; i < count; i++) {                      \
      __VA_ARGS__;                                                             \
      out[i] = value;                                                          \
    }                                                                          \
  }

// The address of a variable reaches a PHI.
LOOP(walked, array[i], int array[COUNT];
     for (int *at = array; at < array + count; at++) *at = i * (at - array))
LOOP(chosen, (i % 2 ? one : other)[i % 4], char one[4], other[4];
     fill(one, 4, i); fill(other, 4, -i))
LOOP(inlined, chosenInCallee(i) + scopedInCallee(i))
// Or it is under a MEM_REF.
LOOP(punned, ((short *)array)[i % 2] + *(char *)&array[1], int array[2];
     fill((char *)array, 8, i))

// The optimizers make a variable, or a call with a result in memory.
LOOP(constantLength, withArray(i, 4))
LOOP(angles, sin(i * 0.1) + 2 * cos(i * 0.1))
LOOP(divided, creal((i + 2.0 * I) / (count + i * I)))
LOOP(turned, cimag(turn(i + I)))
LOOP(returned, make(i).parts[i] + make(-i).parts[1])
LOOP(small, pointAt(i).y)

// The back end makes a copy.
LOOP(wideQuotient, (unsigned)(((__int128)i << 70) / (count + i)))
LOOP(wideArgument, upperHalf((__int128)i << 65))
LOOP(vectorArgument, lastOf((Vector){0, 1, 2, i}))
char bytes[COUNT][4];
LOOP(exchanged, expected, char expected = -1; bytes[i][0] = i;
     __atomic_compare_exchange_n(bytes[i], &expected, 0, 0, 0, 0))

void (*const loops[])(double *, int) = {
    walked,       chosen,       inlined,        punned,   constantLength,
    angles,       divided,      turned,         small,    returned,
    wideQuotient, wideArgument, vectorArgument, exchanged};
#pragma omp end declare target

int main(void) {
  for (int index = 0; index < sizeof loops / sizeof *loops; index++) {
    double device[COUNT], host[COUNT];
#pragma omp target map(from : device)
    loops[index](device, COUNT);
    loops[index](host, COUNT);
    for (int i = 0; i < COUNT; i++)
      EXPECT(fabs(device[i] - host[i]) < 1e-9 || !printf("loop %d\n", index));
  }
  puts("ok");
}
