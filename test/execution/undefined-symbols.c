// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// What nothing defines for the device fails the link, and not the load.
//
// RUN: %gcc -fPIC -c -DHOST %s -o %t.o
// RUN: for use in 'missing(1)' absent '(long)&missing'; do \
// RUN:   for kind in -O0 '-O2 -shared -fPIC'; do rm -f %t; \
// RUN:     not %cc $kind -DUSE=$use %s %t.o -o %t > %t.log 2>&1 && \
// RUN:     grep -iE 'undefined|unresolved' %t.log && test ! -e %t || exit; done; done

#ifdef HOST
int absent;
int missing(int value) { return value; }
#else
#pragma omp declare target
extern int absent;
int missing(int value);
#pragma omp end declare target

int main(void) {
  long result;
#pragma omp target map(from : result)
  result = USE;
  return result;
}
#endif
