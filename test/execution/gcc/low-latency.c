// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Each team has libgomp's pool of shared memory, of the size that was asked
// for.
//
// REQUIRES: gcc-14+
// RUN: %cc -O2 -DBYTES=4000 %s -o %t && %passes-on-device %t
// RUN: %cc -O2 -DBYTES=20000 %s -o %t.large
//
// libgomp's setting for AMD gives constructors less than their kernel declares.
// RUN: %if nvptx %{ env GOMP_NVPTX_LOWLAT_POOL=1000 not %run -- %t && \
// RUN:   not %run -- %t.large %}
// RUN: env GOMP_NVPTX_LOWLAT_POOL=32768 %passes-on-device %t.large

#include "check.h"

#include <omp.h>

#pragma omp requires dynamic_allocators

int main(int argc, char **argv) {
  int good = 0;
#pragma omp target teams num_teams(3) reduction(+ : good)
#pragma omp parallel num_threads(1)
  {
    omp_alloctrait_t traits[] = {{omp_atk_fallback, omp_atv_null_fb},
                                 {omp_atk_access, omp_atv_cgroup}};
    omp_allocator_handle_t fast =
        omp_init_allocator(omp_low_lat_mem_space, 2, traits);
    char onStack[100 * argc], *block = omp_alloc(BYTES, fast);
    if (block) {
      fill(block, BYTES, omp_get_team_num());
      fill(onStack, 100 * argc, 7);
      good += holds(block, BYTES, omp_get_team_num());
    }
    omp_free(block, fast);
    omp_destroy_allocator(fast);
  }
  EXPECT(good == 3);
  puts("ok");
}
