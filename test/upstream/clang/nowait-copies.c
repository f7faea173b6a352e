// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// What deferred regions take as firstprivate changes before they start.
//
// RUN: %cc -O2 %s -o %t && %passes-on-schedules %t
// FAULT: FAIL line

#include "check.h"

#include <omp.h>

int main(void) {
  int results[16] = {0}, gate = 0;
#pragma omp target data map(results)
  {
    // The regions cannot start before the loop has ended.
    omp_event_handle_t opened;
#pragma omp task detach(opened) depend(out : gate)
    {
    }
    struct {
      int id, padding[7];
    } job = {0};
    _Complex double wide = 0;
    for (int i = 0; i < 16; i++) {
      job.id = i + 1;
      wide = 100 * i;
#pragma omp target nowait firstprivate(job) depend(in : gate)
      results[i] = job.id + __real__ wide;
    }
    omp_fulfill_event(opened);
#pragma omp taskwait
  }
  for (int i = 0; i < 16; i++)
    EXPECT(results[i] == 101 * i + 1);
  puts("ok");
}
