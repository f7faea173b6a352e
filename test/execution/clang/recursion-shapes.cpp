// Each shape of recursion gives the host's answer, at a depth that the hardware
// stack could not hold.
//
// RUN: %cxx -O0 -g %s -o %t.O0 && %passes-on-device %t.O0
// RUN: %cxx -O2 -g %s -o %t.O2 && %passes-on-device %t.O2

#include "check.h"

#pragma omp declare target
// Mutual, with different signatures, and both called from outside.
NOINLINE double odd(int depth, float weight);
NOINLINE long even(int depth, char bias, const long *table) {
  if (depth == 0)
    return bias;
  return (long)odd(depth - 1, bias) % 1000 + table[depth % 3];
}
NOINLINE double odd(int depth, float weight) {
  long table[3] = {depth, 2, 3};
  return depth == 0 ? weight : weight + 2 * even(depth - 1, 5, table);
}

// Two calls, and a result that is live across the second.
NOINLINE int fibonacci(int n) {
  return n < 2 ? n : fibonacci(n - 1) ^ (3 * fibonacci(n - 2) + 1);
}

// Each activation changes its own copy.
struct Box {
  long values[5];
};
NOINLINE Box byValue(Box box, int depth) {
  if (depth == 0)
    return box;
  box.values[depth % 5] += depth;
  Box below = byValue(box, depth - 1);
  for (int k = 0; k < 5; k++)
    below.values[k] = below.values[k] % 9973 + box.values[k];
  return below;
}

// A call in a loop, under an array of variable length, with nothing returned.
NOINLINE void visit(int depth, int width, long *sum) {
  long mine[width + depth % 3];
  for (int k = 0; k < width + depth % 3; k++)
    mine[k] = depth + k;
  for (int k = 0; depth > 0 && k < (depth < 4 ? width : 1); k++)
    visit(depth - 1, width, &mine[k]);
  for (int k = 0; k < width + depth % 3; k++)
    *sum += mine[k] % 101;
}

// The arguments swap, so neither is the same in every activation.
NOINLINE long swapping(long a, long b, int depth) {
  return depth == 0 ? a : swapping(b, a, depth - 1) * 3 % 1009 + a;
}

// Destructors run on the way back up.
struct Tally {
  long &total;
  int amount;
  ~Tally() { total = total * 3 % 10007 + amount; }
};
NOINLINE void unwind(int depth, long &total) {
  Tally tally{total, depth};
  if (depth)
    unwind(depth - 1, total);
}

long everything(int id) {
  long table[3] = {1, 2, id}, sum = 0;
  visit(40 + id % 5, 2, &sum);
  unwind(50 + id, sum);
  return even(60 + id, 1, table) + (long)odd(61 + id % 4, 2) +
         fibonacci(id % 11) + byValue({{id, 1, 2, 3, 4}}, 40 + id).values[2] +
         swapping(id, 7, 50 + id) + sum;
}
#pragma omp end declare target

int main() {
  long results[40];
#pragma omp target teams distribute parallel for map(from : results)
  for (int i = 0; i < 40; i++)
    results[i] = everything(i);
  for (int i = 0; i < 40; i++)
    EXPECT(results[i] == everything(i));
  puts("ok");
}
