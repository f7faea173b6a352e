// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Recursion, function pointers, structures by value, and the device's heap and
// printf. It is the device that prints "ok".
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

struct Mixed {
  char tag;
  short count;
  double weight;
  int rest[3];
};

#pragma omp declare target
static int fibonacci(int n) {
  return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}

static struct Mixed doubled(struct Mixed value) {
  value.count *= 2;
  value.weight *= 2;
  value.rest[value.tag] *= 2;
  return value;
}
#pragma omp end declare target

int main(void) {
  int wrong = 1;
  volatile int depth = 4;
#pragma omp target map(wrong, depth)
  {
    struct Mixed (*volatile transform)(struct Mixed) = doubled;
    struct Mixed *stored = malloc(sizeof *stored);
    *stored = transform((struct Mixed){2, -3, 0.25, {1, 2, 3}});
    wrong = omp_is_initial_device() || fibonacci(depth) != 3 ||
            stored->count != -6 || stored->weight != 0.5 ||
            stored->rest[1] != 2 || stored->rest[2] != 6;
    free(stored);
    printf("%s%c\n", wrong ? "not o" : "o", 'k');
  }
  return wrong;
}
