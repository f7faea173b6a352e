// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Teams, threads and simd lanes share one stream from divergent branches, and
// each also has a file of its own. There are more warps than ports.
//
// RUN: rm -rf %t.d && mkdir %t.d && cd %t.d
// RUN: %cc -O2 %s -o %t
// RUN: %run -- %t && %t log
// RUN: rm log && %run --fs memory --fs-export . -- %t && %t log
// RUN: rm log && env GPUSIM_WEAK_MEMORY=1 %run -- %t && %t log
// RUN: rm log && env GPUSIM_WEAK_MEMORY=1 %run --fs memory --fs-export . -- %t
// RUN: %t log && rm log && cd ..
// RUN: bash %S/Inputs/with-server.sh %t.d %run -- %t && %t %t.d/log
#include "Inputs/check.h"

#include <errno.h>

enum { Teams = 3, Threads = 4, Lanes = 12, Count = Teams * Threads * Lanes };

#pragma omp declare target
FILE *journal;

static int work(int id) {
  int line = 0;
  CHECK(!omp_is_initial_device());
  if (id % 3 == 0)
    CHECK(fprintf(journal, "a %d %d\n", id, 7 * id) > 0);
  else if (id % 3 == 1)
    CHECK(fprintf(journal, "b %d %d\n", id, -id) > 0);

  char name[] = {'0' + id / 100, '0' + id / 10 % 10, '0' + id % 10, 0};
  if (id % 2) {
    CHECK(!fopen(name, "r") && errno == ENOENT);
  } else {
    int back = -1;
    FILE *own = fopen(name, "w+");
    CHECK(fwrite(&id, sizeof id, 1, own) == 1);
    CHECK(!fopen(name, "wx") && errno == EEXIST);
    rewind(own);
    CHECK(fread(&back, sizeof back, 1, own) == 1 && back == id);
    CHECK(fclose(own) == 0 && remove(name) == 0);
  }
  return line;
}
#pragma omp end declare target

static int verify(const char *path) {
  int line = 0, id, value, seen[Count] = {0};
  char kind;
  FILE *file = fopen(path, "r");
  CHECK(file);
  while (!line && fscanf(file, "%c %d %d\n", &kind, &id, &value) == 3) {
    CHECK(id >= 0 && id < Count && !seen[id]++);
    CHECK(kind == "ab-"[id % 3] && value == (id % 3 ? -id : 7 * id));
  }
  for (id = 0; id < Count; ++id)
    CHECK(seen[id] == (id % 3 != 2));
  return line;
}

int main(int argc, char **argv) {
  if (argc > 1)
    return report(verify(argv[1]));
  int lines[Count];
#pragma omp target
  journal = fopen("log", "w");

#pragma omp target teams distribute parallel for num_teams(Teams)              \
    thread_limit(Threads) map(from : lines)
  for (int thread = 0; thread < Teams * Threads; ++thread) {
#pragma omp simd
    for (int lane = 0; lane < Lanes; ++lane)
      lines[thread * Lanes + lane] = work(thread * Lanes + lane);
  }

  // The stream is never closed.
  int failed = 0;
  for (int id = 0; id < Count; ++id)
    failed |= report(lines[id]);
  return failed;
}
