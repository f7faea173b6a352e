// usage: calc FORMULA X
#include "calc.h"

#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
  if (argc != 3) {
    fputs("usage: calc FORMULA X\n", stderr);
    return 2;
  }
  double value;
  int column = calcEvaluate(argv[1], strtod(argv[2], NULL), &value);
  if (column)
    printf("a mistake in column %d\n", column);
  else
    printf("the value is %g\n", value);
  return column != 0;
}
