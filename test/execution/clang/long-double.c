// Clang lets `long double` through in a structure, or for AMD. It is refused by
// name, and the back end does not crash.
//
// REQUIRES: amdgcn
// RUN: not %cc -O2 %s -o %t 2>&1 | FileCheck %s --implicit-check-not=backtrace
// RUN: not %cc-on-device -O2 %s -o %t 2>&1 | FileCheck %s --implicit-check-not=backtrace
// RUN: not %cc -O2 -DSTORES %s -o %t 2>&1 | FileCheck %s --implicit-check-not=backtrace
// CHECK: cannot run on the device: {{.*}}long double

struct Wide {
  long double value;
};

#pragma omp declare target
__attribute__((noinline)) int isLess(struct Wide *a, struct Wide *b) {
#ifdef STORES
  a->value = b->value = 5;
  return 0;
#else
  return a->value < b->value;
#endif
}
#pragma omp end declare target

int main(void) {
  struct Wide pair[2] = {{1}, {2}};
  int less = 0;
#pragma omp target map(pair, less)
  less = isLess(pair, pair + 1);
  return !less;
}
