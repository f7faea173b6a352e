// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Complex products and quotients need no header, and treat infinities and zeros
// as the host does.
//
// RUN: %cc -O1 %s -o %t -lm && %passes-on-device %t

#include "check.h"

enum { Count = 7 };
typedef struct {
  double _Complex product, quotient;
  float _Complex narrowProduct, narrowQuotient;
} Results;

#pragma omp declare target
static Results compute(double _Complex a, double _Complex b) {
  float _Complex c = a, d = b;
  return (Results){a * b, a / b, c * d, c / d};
}
#pragma omp end declare target

static int isInfinite(double _Complex z) {
  return __builtin_isinf(__real__ z) || __builtin_isinf(__imag__ z);
}

static int areAlike(double _Complex a, double _Complex b, double tolerance) {
  if (isInfinite(a) || isInfinite(b))
    return isInfinite(a) == isInfinite(b);
  return a != a ? b != b
                : __builtin_cabs(a - b) <= tolerance * __builtin_cabs(a);
}

int main(void) {
  double inf = __builtin_inf(), nan = __builtin_nan("");
  double parts[Count][2] = {{1, 2},      {-3e5, 0.25}, {0, 0},    {inf, inf},
                            {nan, -inf}, {nan, 1},     {1e-3, -7}};
  double _Complex values[Count];
  __builtin_memcpy(values, parts, sizeof values);
  Results found[Count][Count];
#pragma omp target map(from : found)
  for (int i = 0; i < Count; i++)
    for (int k = 0; k < Count; k++)
      found[i][k] = compute(values[i], values[k]);
  for (int i = 0; i < Count; i++)
    for (int k = 0; k < Count; k++) {
      Results wanted = compute(values[i], values[k]), got = found[i][k];
      EXPECT(areAlike(wanted.product, got.product, 1e-15));
      EXPECT(areAlike(wanted.quotient, got.quotient, 1e-15));
      EXPECT(areAlike(wanted.narrowProduct, got.narrowProduct, 1e-6));
      EXPECT(areAlike(wanted.narrowQuotient, got.narrowQuotient, 1e-6));
    }
  puts("ok");
}
