// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// OpenMP's kinds of task.
//
// RUN: %cc -O2 -fopenmp-version=51 %s -o %t && %passes-on-device %t
// RUN: %cc -O0 -fopenmp-version=51 %s -o %t && %passes-on-device %t

#include "check.h"

#include <omp.h>

#pragma omp declare target
static int fibonacci(int n) {
  if (n < 2)
    return n;
  int first, second;
#pragma omp task shared(first)
  first = fibonacci(n - 1);
#pragma omp task shared(second) if (n % 2)
  second = fibonacci(n - 2);
#pragma omp taskwait
  return first + second;
}
#pragma omp end declare target

static void recursion(void) {
  int results[3];
#pragma omp target parallel for map(from : results)
  for (int i = 0; i < 3; i++)
    results[i] = fibonacci(6 + i);
  EXPECT(results[0] == 8 && results[1] == 13 && results[2] == 21);
}

// Their descriptors come to more than the runtime's heap on AMD.
static void manyTasks(void) {
  enum { Tasks = 3000 };
  int sum = 0;
#pragma omp target map(sum)
  for (int i = 0; i < Tasks; i++) {
    struct {
      int values[100];
    } copied;
    copied.values[99] = i;
#pragma omp task firstprivate(copied) shared(sum)
    sum += copied.values[99];
#pragma omp taskwait
  }
  EXPECT(sum == Tasks * (Tasks - 1) / 2);
}

static void untiedTasks(void) {
  int sum = 0;
#pragma omp target parallel map(sum) num_threads(4)
#pragma omp single
  for (int deferred = 0; deferred < 2; deferred++) {
#pragma omp task untied shared(sum) if (deferred)
    {
      sum += 1;
#pragma omp taskyield
      sum += 2;
#pragma omp task shared(sum)
      sum += 4;
#pragma omp taskwait
      sum += 8;
    }
#pragma omp taskwait
  }
  EXPECT(sum == 30);
}

static void loops(int none) {
  int last = -1, sum = 0, ran = 0;
#pragma omp target parallel map(last, sum, ran) num_threads(4)
#pragma omp single
  {
#pragma omp taskloop lastprivate(last) reduction(+ : sum) grainsize(strict : 3)
    for (int i = 0; i < 10; i++) {
      last = 2 * i;
      sum += i;
    }
#pragma omp taskloop shared(ran)
    for (int i = 0; i < none; i++)
      ran = 1;
  }
  EXPECT(last == 18 && sum == 45 && !ran);
}

static void dependences(void) {
  int product = 0, sum = 0;
#pragma omp target parallel map(product, sum) num_threads(4)
#pragma omp single
  {
#pragma omp task depend(out : product) shared(product)
    product = 2;
#pragma omp task depend(inout : product) shared(product)
    product *= 3;
#pragma omp taskwait depend(in : product)
#pragma omp taskgroup task_reduction(+ : sum)
    for (int i = 0; i < product; i++) {
#pragma omp task in_reduction(+ : sum)
      sum += i;
    }
  }
  EXPECT(product == 6 && sum == 15);
}

static void regionAfterTask(void) {
  int one = 0, threads = 0;
#pragma omp target map(one, threads)
  {
#pragma omp task shared(one)
    one = 1;
#pragma omp taskwait
#pragma omp parallel num_threads(64)
#pragma omp atomic
    threads += one;
  }
  EXPECT(threads == 64);
}

int main(void) {
  recursion();
  manyTasks();
  untiedTasks();
  loops(0);
  dependences();
  regionAfterTask();
  puts("ok");
}
