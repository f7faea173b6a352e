// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Tasks meet each kind of barrier, in regions that follow each other.
//
// RUN: %cc -O2 %s -o %t
// RUN: for seed in 1 2 3 4; do env GPUSIM_SEED=$seed GPUSIM_WEAK_MEMORY=1 \
// RUN:   WARPSTACK_HARDWARE_STACK_SIZE=16K %passes-on-device %t || exit; done

#include "check.h"

#include <omp.h>

#pragma omp declare target
static void count(int *counter) {
#pragma omp task
#pragma omp atomic
  ++*counter;
}

static int meetBarriers(int threads) {
  int tasks = 0, wrong = 0, chain = 1;
#pragma omp parallel num_threads(threads) reduction(+ : wrong)
  {
    int team = omp_get_num_threads(), copied;
    count(&tasks);
#pragma omp barrier
    wrong += tasks != team;
#pragma omp single copyprivate(copied)
    copied = 7;
#pragma omp for schedule(dynamic)
    for (int i = 0; i < 9; i++)
      count(&tasks);
    wrong += copied != 7 || tasks != team + 9;
#pragma omp single
    for (int i = 1; i < 6; i++) {
#pragma omp task depend(inout : chain) shared(chain)
      chain = chain * 3 + i;
    }
#pragma omp parallel
    count(&tasks);
  }
  return wrong || chain != 422;
}

// The task that is made second runs first.
static int waitForEachOther(void) {
  int flag = 0;
#pragma omp parallel num_threads(3)
#pragma omp single
  {
#pragma omp task shared(flag)
    while (!__atomic_load_n(&flag, __ATOMIC_ACQUIRE))
      continue;
#pragma omp task shared(flag)
    __atomic_store_n(&flag, 1, __ATOMIC_RELEASE);
  }
  return !flag;
}
#pragma omp end declare target

int main(void) {
  int wrong = 0, sum = 0;
#pragma omp target map(wrong)
  wrong = meetBarriers(8) + meetBarriers(8) + meetBarriers(3) +
          meetBarriers(1) + waitForEachOther();
  EXPECT(!wrong);

// This kernel has a bound, and shares the image's barriers.
#pragma omp target teams distribute parallel for num_teams(3) reduction(+ : sum)
  for (int i = 0; i < 100; i++)
    sum += i;
  EXPECT(sum == 4950);
  puts("ok");
}
