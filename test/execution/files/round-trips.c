// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Bulk transfers, read-ahead and the log keep the round trips few.
//
// RUN: rm -rf %t.d && mkdir %t.d && cd %t.d
// RUN: %cc -O2 %s -o %t
// RUN: %run --stats %t.write -- %t write
// RUN: %run --stats %t.read -- %t read
// RUN: %run --stats %t.print -- %t print
// RUN: %expect-stats %t.write read=%t.read print=%t.print \
// RUN:   '0 < rpc_round_trips <= 20' '0 < read.rpc_round_trips <= 20' \
// RUN:   '0 < print.rpc_round_trips <= 50'
// RUN: seq -f 'line %%g' 0 9999 | diff - lines
#include "Inputs/check.h"

enum { Size = 1 << 20, Piece = 1 << 12 };
static unsigned char bytes[Size];

int main(int argc, char **argv) {
  int line = 0;
  char job = argv[1][0];
  for (int i = 0; job == 'w' && i < Size; ++i)
    bytes[i] = i % 251;
#pragma omp target map(tofrom : line, bytes)
  {
    FILE *file = fopen(job == 'p' ? "lines" : "data", job == 'r' ? "r" : "w");
    if (job == 'w')
      CHECK(fwrite(bytes, 1, Size, file) == Size);
    for (int done = 0; job == 'r' && done < Size; done += Piece)
      CHECK(fread(bytes + done, 1, Piece, file) == Piece);
    for (int i = 0; job == 'p' && i < 10000; ++i)
      fprintf(file, "line %d\n", i);
    CHECK(fclose(file) == 0);
  }
  for (int i = 0; job == 'r' && i < Size; ++i)
    CHECK(bytes[i] == i % 251);
  return report(line);
}
