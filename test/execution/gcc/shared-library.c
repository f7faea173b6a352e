// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Images come and go with their libraries, beside the program's own.
//
// RUN: %cc -O2 -DLIBRARY -shared -fPIC %s -o %t.so
// RUN: %cc -O2 -DPATH='"%t.so"' %s -o %t && %passes-on-device %t
// RUN: %expect-stats %t.json 'modules_loaded == 3' 'launches == 4'

#include "check.h"

#include <dlfcn.h>

static int onDevice(int length) {
  int good = 0;
#pragma omp target map(from : good)
  {
    char array[length];
    fill(array, length, 1);
    good = holds(array, length, 1);
  }
  return good;
}

#ifdef LIBRARY
int inLibrary(int length) { return onDevice(length); }
#else
int main(void) {
  for (int round = 0; round < 2; round++) {
    EXPECT(onDevice(100));
    void *library = dlopen(PATH, RTLD_NOW);
    EXPECT(library);
    EXPECT(((int (*)(int))dlsym(library, "inLibrary"))(200));
    dlclose(library);
  }
  puts("ok");
}
#endif
