// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The reduction of a large angle takes newlib's sin 600 bytes of frames. Lanes
// get them in local memory, and the driver's limit grows by as much.
//
// REQUIRES: nvptx
// RUN: %cc -O2 %s -lm -o %t && %passes-on-device %t

#include "check.h"

#include <dlfcn.h>
#include <math.h>

int main(void) {
  double values[64];
  for (int i = 0; i < 64; i++)
    values[i] = 1e22 * i;
#pragma omp target simd map(values)
  for (int i = 0; i < 64; i++)
    values[i] = sin(values[i]);
  for (int i = 0; i < 64; i++)
    EXPECT(fabs(values[i] - sin(1e22 * i)) < 1e-12);

  enum { StackSizeLimit = 0, DefaultLimit = 1024 };
  int (*getLimit)(size_t *, int) =
      dlsym(dlopen("libcuda.so.1", RTLD_NOW), "cuCtxGetLimit");
  size_t bytes = 0;
  EXPECT(getLimit(&bytes, StackSizeLimit) == 0);
  EXPECT(bytes > DefaultLimit + 512 && bytes < DefaultLimit + 1024);
  puts("ok");
}
