// An empty `asm` keeps all of each thread's value, and `alloca` or a function
// of <math.h> may be declared by hand.
//
// RUN: %cc -O2 %s -o %t -lm && %passes-on-device %t

#include "check.h"

#pragma omp declare target
double floor(double);
float fabsf(float);
#undef alloca
void *alloca(unsigned long);

static NOINLINE int works(int id) {
  long wide = (1L << 40) + id;
  long *address = alloca(sizeof wide + id);
  *address = wide;
  int narrow = id;
  __asm__("" : "+r"(wide), "+r"(narrow));
  __asm__ volatile("" : "+r"(address) : : "memory");
#ifdef __clang__
  __asm__ volatile("" : : "g"(address), "m"(narrow) : "memory");
  __asm__ volatile("" : : "g"(wide));
#endif
#if defined(__clang__) && defined(__AMDGPU__)
  __asm__ volatile("" : "+g"(address), "+r"(wide), "+m"(narrow));
#endif
  return *address == (1L << 40) + id && wide == *address && narrow == id &&
         floor(id + 0.5) == id && fabsf((float)-id) == (float)id;
}
#pragma omp end declare target

MAIN_ON_THREADS(4, works)
