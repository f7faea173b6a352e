#include <stdio.h>
int main(void) {
#pragma omp target parallel for
  for (int n = 30; n < 34; n++) {
    long row[n + 1]; // Its length is known only at run time.
    for (int i = 0; i <= n; i++)
      row[i] = i ? row[i - 1] * (n - i + 1) / i : 1;
    fprintf(stdout, "%d choose 15 is %ld\n", n, row[15]);
  }
}
