// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A region uses a pointer that is not mapped: a stream that the host opened.
//
// RUN: %cc -O2 %s -o %t && %passes-on-device %t
// FAULT: null stream|null FILE|null

#include "check.h"

int main(void) {
  FILE *stream = tmpfile();
#pragma omp target
  fputs("device", stream);
  EXPECT(ftell(stream) == 6);
  puts("ok");
}
