// RUN: rm -rf %t.d && mkdir %t.d && cd %t.d
// RUN: %cc -O2 %s -o %t && %passes-on-device %t
// RUN: %passes-on-device --fs memory %t

/* Kernel 1 writes a file; kernel 2 seeks, reads and removes it, then checks
   that opening it fails. Valid for an in-memory or a host-backed file system.
 */
#include <stdio.h>
int main(void) {
  int stage = 0;
#pragma omp target map(tofrom : stage)
  {
    FILE *f = fopen("case10.tmp", "w");
    if (f) {
      int n = 0;
      for (int k = 0; k < 100; k++)
        n += fprintf(f, "%03d\n", k);
      if (fclose(f) == 0 && n == 400)
        stage = 1;
    }
  }
#pragma omp target map(tofrom : stage)
  {
    FILE *f = stage == 1 ? fopen("case10.tmp", "r") : NULL;
    if (f) {
      char b[4];
      if (fseek(f, 4 * 42, SEEK_SET) == 0 && fread(b, 1, 4, f) == 4 &&
          b[0] == '0' && b[1] == '4' && b[2] == '2' && b[3] == '\n')
        stage = 2;
      fclose(f);
      if (remove("case10.tmp") == 0 && stage == 2 && !fopen("case10.tmp", "r"))
        stage = 3;
    }
  }
  if (stage != 3) {
    printf("FAIL stage %d\n", stage);
    return 1;
  }
  puts("ok");
  return 0;
}
