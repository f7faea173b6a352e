// 1,000 launches make one stack allocation.
//
// RUN: %cc -O2 %s -o %t && %passes-on-device %t
// RUN: %expect-stats %t.json 'launches == 1000' 'stack_allocations == 1'

#include "check.h"

int main(void) {
  for (int launch = 0; launch < 1000; launch++) {
    int good = 0;
#pragma omp target map(from : good)
    {
      char array[launch % 50 + 1];
      fill(array, sizeof array, launch);
      good = holds(array, sizeof array, launch);
    }
    EXPECT(good);
  }
  puts("ok");
}
