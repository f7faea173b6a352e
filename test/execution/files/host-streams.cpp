// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A stream that host code opened works in a region, however it gets there, and
// in order with the host's own calls.
//
// RUN: rm -rf %t.d && mkdir %t.d && cd %t.d
// RUN: %cxx -O2 %s -o %t && %passes-on-device %t
// RUN: echo host implicit 1 host firstprivate struct global member lambda \
// RUN:   reference stdio end | cmp - log
// RUN: %fails %run -- %t trap && tail -c 11 log | grep -x 'last words'

#include "check.h"

#include <cstring>
#include <omp.h>

#pragma omp declare target
FILE *global;
#pragma omp end declare target

struct Logger {
  FILE *stream;
  void say() {
#pragma omp target
    fputs("member ", stream);
  }
};

static void writeInTurns() {
  FILE *log = fopen("log", "w");
  fputs("host ", log);
#pragma omp target
  fprintf(log, "implicit %d ", !omp_is_initial_device());
  EXPECT(ftell(log) == 16);
  fputs("host ", log);
#pragma omp target firstprivate(log)
  fputs("firstprivate ", log);
  Logger logger = {log};
#pragma omp target map(to : logger)
  fputs("struct ", logger.stream);
  global = log;
#pragma omp target update to(global)
#pragma omp target
  fputs("global ", global);
  logger.say();
  auto byValue = [=] { fputs("lambda ", log); };
  auto byReference = [&] { fputs("reference ", log); };
#pragma omp target
  {
    byValue();
    byReference();
  }
  fputs("stdio ", log);
  int closed = EOF;
#pragma omp target map(from : closed)
  closed = fputs("end\n", log) == EOF || fclose(log);
  EXPECT(closed == 0);
}

// The stream is likely to have the address of the one that was closed.
static void readInTurns() {
  FILE *log = fopen("log", "r");
  char word[16] = "";
  int number = 0;
  EXPECT(fscanf(log, "%15s", word) == 1);
#pragma omp target map(number)
  fscanf(log, "%15s %d", word, &number);
  EXPECT(!strcmp(word, "implicit") && number == 1 && fgetc(log) == ' ');
#pragma omp target map(number)
  number = fseek(log, -4, SEEK_END) || !fgets(word, sizeof word, log) ||
           feof(log) || fgetc(log) != EOF;
  EXPECT(number == 0 && !strcmp(word, "end\n") && feof(log));
  EXPECT(fclose(log) == 0);
}

int main(int argc, char **) {
  if (argc > 1) {
    FILE *log = fopen("log", "a");
#pragma omp target
    if (fputs("last words\n", log) != EOF)
      __builtin_trap();
    return 0;
  }
  writeInTurns();
  readInTurns();
  puts("ok");
}
