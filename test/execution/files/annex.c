// A program that only writes takes little memory. The rest comes when any
// number of threads first need it: for a scratch file, many files, or a long
// read.
//
// RUN: rm -rf %t.d && mkdir %t.d && cd %t.d
// RUN: %cc -O2 %s -o %t
// RUN: %run --stats %t.none -- %t nothing
// RUN: %run --stats %t.write -- %t write
// RUN: %expect-stats %t.write none=%t.none 'launches == 1' \
// RUN:   'device_bytes_peak - none.device_bytes_peak < 4 << 20'
// RUN: for job in scratch many read; do \
// RUN:   env GPUSIM_WEAK_MEMORY=1 %run -- %t $job || exit; done
#include "Inputs/check.h"

enum { Threads = 4, Files = 20, Bytes = 20000 };

#pragma omp declare target
static int work(char job, int id) {
  int line = 0, number = -1;
  FILE *files[Files];
  char name[] = {'a' + id, 0};
  int count = job == 'm' ? Files : 1;
  for (int i = 0; i < count; ++i)
    files[i] = job == 's' ? tmpfile() : fopen(name, "w+");
  for (int i = 0; i < count; ++i) {
    CHECK(fprintf(files[i], "%*d", job == 'r' ? Bytes : 1, id + i) > 0);
    if (job != 'w') {
      rewind(files[i]);
      CHECK(fscanf(files[i], "%d", &number) == 1 && number == id + i);
    }
  }
  for (int i = 0; i < count; ++i)
    CHECK(fclose(files[i]) == 0);
  return line;
}
#pragma omp end declare target

int main(int argc, char **argv) {
  int line = 0;
  char job = argv[1][0];
  if (job == 'n') {
#pragma omp target map(line)
    CHECK(!omp_is_initial_device());
    return report(line);
  }
#pragma omp target parallel for num_threads(Threads) reduction(max : line)
  for (int id = 0; id < Threads; ++id)
    line = omp_is_initial_device() ? __LINE__ : work(job, id);
  return report(line);
}
