// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// 100 large regions that map data make one stack allocation, and two for the
// pool. Stock libgomp makes 100, since each mapping frees stacks of more than
// 128 MiB.
//
// REQUIRES: nvptx
// RUN: unset GPUSIM_MULTIPROCESSORS
// RUN: %cc -O2 %s -o %t && %passes-on-device %t
// RUN: %stock-cc -O2 %s -o %t.stock && %passes-on-device %t.stock
// RUN: %expect-stats %t.json stock=%t.stock.json 'launches == 100' \
// RUN:   'stack_allocations == 1' 'stack_bytes_peak > 128 << 20' \
// RUN:   'device_allocations - launches == 3' \
// RUN:   'stock.device_allocations - stock.launches == 100'
//
// With stacks that the stock plugin keeps too, a warm region calls the driver
// no more often.
// RUN: for program in %t %t.stock; do for regions in 1 11; do \
// RUN:   %run --stats $program.$regions.json -- $program $regions 2 \
// RUN:   | grep -x ok || exit; done; done
// RUN: %expect-stats %t.11.json cold=%t.1.json stock=%t.stock.11.json \
// RUN:   stock_cold=%t.stock.1.json 'stock.device_allocations == 12' \
// RUN:   'driver_calls - cold.driver_calls <= stock.driver_calls - stock_cold.driver_calls'

#include "check.h"

#include <omp.h>

int main(int argc, char **argv) {
  int regions = argc > 1 ? atoi(argv[1]) : 100;
  int teams = argc > 2 ? atoi(argv[2]) : 132;
  for (int region = 0; region < regions; region++) {
    int good[teams];
#pragma omp target teams num_teams(teams) map(from : good)
    {
      char array[region % 4 + 1];
      fill(array, sizeof array, region);
      good[omp_get_team_num()] = holds(array, sizeof array, region);
    }
    for (int team = 0; team < teams; team++)
      EXPECT(good[team]);
  }
  puts("ok");
}
