// RUN: rm -rf %t.d && mkdir %t.d && cd %t.d
// RUN: %cc -O2 %s -o %t && %passes-on-device %t
// RUN: bash %S/Inputs/with-server.sh %t.d %passes-on-device %t

/* Many threads log to one stream from divergent branches (the RPC deadlock
   shape). The HOST then reads the file: every line must appear once, unbroken.
   Needs a host-visible file system. Run under a timeout. */
#include <stdio.h>
#define N 4096
int main(void) {
  int failed = 0;
#pragma omp target map(tofrom : failed)
  {
    FILE *log = fopen("case12.tmp", "w");
    if (!log) {
      fprintf(stderr, "device: cannot open log %d\n", 12);
      failed = 1;
    } else {
#pragma omp parallel for num_threads(64)
      for (int i = 0; i < N; i++) {
        if (i % 3 == 0)
          fprintf(log, "a %d %d\n", i, 7 * i);
        else if (i % 3 == 1)
          fprintf(log, "b %d %d\n", i, -i);
      }
      failed = fclose(log) != 0;
    }
  }
  static int seen[N];
  FILE *f = failed ? NULL : fopen("case12.tmp", "r");
  if (!f) {
    puts("FAIL no log");
    return 1;
  }
  char tag;
  int i, v;
  while (fscanf(f, " %c %d %d", &tag, &i, &v) == 3) {
    if (i < 0 || i >= N || tag != "ab-"[i % 3] || v != (i % 3 ? -i : 7 * i))
      failed = 1;
    else
      seen[i]++;
  }
  failed |= !feof(f);
  fclose(f);
  remove("case12.tmp");
  for (i = 0; i < N; i++)
    failed |= seen[i] != (i % 3 != 2);
  puts(failed ? "FAIL log damaged" : "ok");
  return failed;
}
