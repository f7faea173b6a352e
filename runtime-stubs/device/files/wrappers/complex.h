// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Gives Clang's OpenMP devices the functions of C's <complex.h>. They are in a
// header since the vendors' mathematical libraries join each unit, not the
// link.
#include_next <complex.h>

#if defined(_OPENMP) && defined(__clang__) && !defined(__cplusplus) &&         \
    (defined(__NVPTX__) || defined(__AMDGCN__)) &&                             \
    !defined(WARPSTACK_COMPLEX_H)
#define WARPSTACK_COMPLEX_H
#include <math.h>

#define WARPSTACK_VARIANT static __inline __attribute__((always_inline, unused))
// NOLINTBEGIN(bugprone-macro-parentheses): Real is a type.
#define WARPSTACK_COMPLEX_FUNCTIONS(Real, f)                                   \
  WARPSTACK_VARIANT Real creal##f(Real _Complex z) { return __real__ z; }      \
  WARPSTACK_VARIANT Real cimag##f(Real _Complex z) { return __imag__ z; }      \
  WARPSTACK_VARIANT Real _Complex conj##f(Real _Complex z) { return ~z; }      \
  WARPSTACK_VARIANT Real cabs##f(Real _Complex z) {                            \
    return hypot##f(__real__ z, __imag__ z);                                   \
  }                                                                            \
  WARPSTACK_VARIANT Real carg##f(Real _Complex z) {                            \
    return atan2##f(__imag__ z, __real__ z);                                   \
  }                                                                            \
  WARPSTACK_VARIANT Real _Complex cexp##f(Real _Complex z) {                   \
    Real size = exp##f(__real__ z), y = __imag__ z;                            \
    return __builtin_complex(size * cos##f(y), y == 0 ? y : size * sin##f(y)); \
  }                                                                            \
  WARPSTACK_VARIANT Real _Complex clog##f(Real _Complex z) {                   \
    Real x = __real__ z, y = __imag__ z, size = cabs##f(z);                    \
    Real large = fmax##f(fabs##f(x), fabs##f(y));                              \
    Real small = fmin##f(fabs##f(x), fabs##f(y));                              \
    return __builtin_complex(                                                  \
        size > 0.5 && size < 2                                                 \
            ? log1p##f((large - 1) * (large + 1) + small * small) / 2          \
            : log##f(size),                                                    \
        carg##f(z));                                                           \
  }                                                                            \
  WARPSTACK_VARIANT Real _Complex csqrt##f(Real _Complex z) {                  \
    Real x = __real__ z, y = __imag__ z;                                       \
    Real large = sqrt##f(cabs##f(z) / 2 + fabs##f(x) / 2);                     \
    Real small = large == 0 ? 0 : fabs##f(y) / large / 2;                      \
    return __builtin_complex(x < 0 ? small : large,                            \
                             copysign##f(x < 0 ? large : small, y));           \
  }                                                                            \
  WARPSTACK_VARIANT Real _Complex cpow##f(Real _Complex z, Real _Complex w) {  \
    return z == 0 ? w == 0 : cexp##f(w * clog##f(z));                          \
  }                                                                            \
  WARPSTACK_VARIANT Real _Complex csinh##f(Real _Complex z) {                  \
    Real x = __real__ z, y = __imag__ z;                                       \
    return __builtin_complex(sinh##f(x) * cos##f(y), cosh##f(x) * sin##f(y));  \
  }                                                                            \
  WARPSTACK_VARIANT Real _Complex ccosh##f(Real _Complex z) {                  \
    Real x = __real__ z, y = __imag__ z;                                       \
    return __builtin_complex(cosh##f(x) * cos##f(y), sinh##f(x) * sin##f(y));  \
  }                                                                            \
  WARPSTACK_VARIANT Real _Complex ctanh##f(Real _Complex z) {                  \
    Real x = __real__ z, real = tanh##f(x), imaginary = tan##f(__imag__ z);    \
    Real both = real * imaginary, scale = 1 + both * both;                     \
    return __builtin_complex((real + both * imaginary) / scale,                \
                             imaginary / cosh##f(x) / cosh##f(x) / scale);     \
  }                                                                            \
  WARPSTACK_VARIANT Real _Complex casin##f(Real _Complex z) {                  \
    Real _Complex below = csqrt##f(WARPSTACK_ONE_PLUS(-z));                    \
    Real _Complex above = csqrt##f(WARPSTACK_ONE_PLUS(z));                     \
    return __builtin_complex(atan2##f(__real__ z, __real__(below * above)),    \
                             asinh##f(__imag__(~below * above)));              \
  }                                                                            \
  WARPSTACK_VARIANT Real _Complex cacos##f(Real _Complex z) {                  \
    Real _Complex below = csqrt##f(WARPSTACK_ONE_PLUS(-z));                    \
    Real _Complex above = csqrt##f(WARPSTACK_ONE_PLUS(z));                     \
    return __builtin_complex(2 * atan2##f(__real__ below, __real__ above),     \
                             asinh##f(__imag__(~above * below)));              \
  }                                                                            \
  WARPSTACK_VARIANT Real _Complex cacosh##f(Real _Complex z) {                 \
    Real _Complex angle = cacos##f(z);                                         \
    return __builtin_complex(fabs##f(__imag__ angle),                          \
                             copysign##f(__real__ angle, __imag__ z));         \
  }                                                                            \
  WARPSTACK_VARIANT Real _Complex catanh##f(Real _Complex z) {                 \
    return (clog##f(WARPSTACK_ONE_PLUS(z)) -                                   \
            clog##f(WARPSTACK_ONE_PLUS(-z))) /                                 \
           2;                                                                  \
  }                                                                            \
  WARPSTACK_VARIANT Real _Complex ccos##f(Real _Complex z) {                   \
    return ccosh##f(WARPSTACK_TIMES_I(z));                                     \
  }                                                                            \
  WARPSTACK_TURNED(Real, csin##f, csinh##f)                                    \
  WARPSTACK_TURNED(Real, ctan##f, ctanh##f)                                    \
  WARPSTACK_TURNED(Real, casinh##f, casin##f)                                  \
  WARPSTACK_TURNED(Real, catan##f, catanh##f)

#define WARPSTACK_ONE_PLUS(z) __builtin_complex(1 + __real__(z), __imag__(z))
#define WARPSTACK_TIMES_I(z) __builtin_complex(-__imag__(z), __real__(z))
/// name(z) is -i other(iz).
#define WARPSTACK_TURNED(Real, name, other)                                    \
  WARPSTACK_VARIANT Real _Complex name(Real _Complex z) {                      \
    Real _Complex turned = other(WARPSTACK_TIMES_I(z));                        \
    return -WARPSTACK_TIMES_I(turned);                                         \
  }
// NOLINTEND(bugprone-macro-parentheses)

#pragma omp begin declare variant match(device = {kind(nohost)})
WARPSTACK_COMPLEX_FUNCTIONS(double, )
WARPSTACK_COMPLEX_FUNCTIONS(float, f)
#pragma omp end declare variant
#endif
