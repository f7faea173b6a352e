// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// usage: transfer r|w BYTES
//
// One device thread opens a file, moves the bytes in one call, and closes it.
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
  if (argc != 3)
    return 2;
  int writes = argv[1][0] == 'w';
  size_t size = strtoul(argv[2], NULL, 10);
  char *bytes = calloc(size, 1);
  int failed = 1;
#pragma omp target map(to : bytes[0 : size]) map(from : failed)
  {
    FILE *file = fopen("file", writes ? "w" : "r");
    size_t moved =
        writes ? fwrite(bytes, 1, size, file) : fread(bytes, 1, size, file);
    failed = fclose(file) != 0 || moved != size || omp_is_initial_device();
  }
  free(bytes);
  return failed;
}
