// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Simd loops that GCC alone gets wrong on 32 lanes, and some that it does not.
//
// RUN: %cc -O0 %s -o %t.O0 && %passes-on-device %t.O0
// RUN: %cc -O2 -g %s -o %t.O2 && %passes-on-device %t.O2

#include "check.h"

#include <string.h>

#define COUNT 40
#define APART __attribute__((noipa))

#pragma omp declare target
APART int load(const int *from) { return *from; }

static inline int sumInline(int count) {
  int sum = 0;
#pragma omp simd reduction(+ : sum)
  for (int i = 0; i < count; i++)
    sum += i * count;
  return sum;
}

APART int sumApart(int count) { return sumInline(count); }
static NOINLINE int sumInClone(int count, int more) {
  return sumApart(count) + more;
}
int (*sumByPointer)(int) = sumApart;

#pragma omp declare variant(sumApart) match(device = {arch(nvptx)})
APART int sumByVariant(int count) { return count * (count - 1) / 2 * count; }

APART int inParallel(int value) {
  int result = 0;
#pragma omp parallel num_threads(1)
  result = value;
  return result;
}

static inline void append(int *out, int value) {
#pragma omp ordered simd
  out[++out[0]] = value;
}

// Each defines a function with one simd loop.
#define PRAGMA(...) _Pragma(#__VA_ARGS__)
#define LOOP(name, clauses, ...)                                               \
  APART void name(int *out, int count) {                                       \
    int step = 3, total = 0;                                                   \
    PRAGMA(omp simd clauses) for (int i = 0; i < count; i++) { __VA_ARGS__; }  \
    out[count + 1] = step + 1000 * total;                                      \
  }

// One loop is inside another.
LOOP(
    nested, , int sum = 0; int kept[2] = {i, -i};
    PRAGMA(omp simd reduction(+ : sum)) for (int j = 0; j < count; j++) {
      sum += j * load(kept + j % 2);
    } out[i] = sum)
LOOP(inlined, , out[i] = sumInline(i))
LOOP(called, , out[i] = sumInClone(i, 5))
LOOP(pointed, , out[i] = sumByPointer(i))
LOOP(variant, , out[i] = sumByVariant(i))
LOOP(parallel, , out[i] = inParallel(i))
LOOP(recursive, , out[i] += count; if (i == 2) recursive(out + 50, count / 4))

// The trips depend on their order.
LOOP(linear, linear(step : 2), out[i] = step; step += 2)
LOOP(linearInMemory, linear(step : 2), out[i] = load(&step); step += 2)
LOOP(linearReduced, linear(step) reduction(max : total),
     total = step > total ? step : total;
     step++)
LOOP(ordered, , PRAGMA(omp ordered simd) out[++out[0]] = i)
LOOP(orderedInCallee, , append(out, i))

// Every lane would run every trip.
LOOP(variableLength, , int array[count]; array[i] = i;
     PRAGMA(omp atomic) out[i % 3] += load(array + i))

// These keep their lanes.
LOOP(last, lastprivate(step) reduction(+ : total), step = load(out + i) + i;
     total += step)
LOOP(limited, safelen(4), if (i >= 4) { out[i] = load(out + i - 4) + i; })

// A step of 32 would take the counter round.
APART void unsignedDown(int *out, int count) {
#pragma omp simd
  for (unsigned i = count; i > 0; i--)
    out[i % COUNT] += 1;
}

APART void narrow(int *out, int count) {
#pragma omp simd
  for (signed char i = 127 - count; i < 127; i++)
    out[i & 127] += 1;
}

APART void lastStructure(int *out, int count) {
  struct {
    int parts[3];
  } last;
#pragma omp simd lastprivate(last) safelen(1)
  for (int i = 0; i < count; i++)
    last.parts[i % 3] = load(&i);
  out[0] = last.parts[(count - 1) % 3];
}

void (*const loops[])(int *, int) = {nested,  inlined,         called,
                                     pointed, parallel,        recursive,
                                     linear,  linearInMemory,  linearReduced,
                                     ordered, orderedInCallee, variableLength,
                                     last,    limited,         unsignedDown,
                                     narrow,  variant,         lastStructure};
#pragma omp end declare target

int main(void) {
  for (int index = 0; index < sizeof loops / sizeof *loops; index++) {
    int device[4 * COUNT] = {0}, host[4 * COUNT] = {0};
#pragma omp target map(device)
    loops[index](device, COUNT);
    loops[index](host, COUNT);
    EXPECT(!memcmp(device, host, sizeof host) || !printf("loop %d\n", index));
  }
  puts("ok");
}
