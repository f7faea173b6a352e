// usage: table FORMULA
// Writes the formula's values to table.txt, one from each GPU thread.
#include "calc.h"

#include <stdio.h>
#include <string.h>

int main(int argc, char **argv) {
  const char *formula = argc > 1 ? argv[1] : "x";
  FILE *table = fopen("table.txt", "w");
  if (!table) {
    perror("table.txt");
    return 1;
  }
#pragma omp target parallel for map(to : formula[ : strlen(formula) + 1])
  for (int x = 0; x < 64; x++) {
    double value;
    if (calcEvaluate(formula, x, &value) == 0)
      fprintf(table, "f(%d) = %g\n", x, value);
#ifdef SIGNED
    fputs(calcUser(), table);
#endif
  }
  return fclose(table) != 0;
}
