// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// What Clang calls for `*` and `/` of complex numbers, in code that has not
// included <complex.h>. Infinities follow Annex G of the C standard.

namespace {

struct Complex {
  double real, imaginary;

  bool isInfinite() const {
    return __builtin_isinf(real) || __builtin_isinf(imaginary);
  }
  bool isFinite() const {
    return __builtin_isfinite(real) && __builtin_isfinite(imaginary);
  }
  bool isLost() const {
    return __builtin_isnan(real) && __builtin_isnan(imaginary);
  }
  /// A finite number that points the same way.
  Complex direction() const {
    auto part = [this](double value) {
      return isInfinite() || __builtin_isnan(value)
                 ? __builtin_copysign(__builtin_isinf(value) ? 1 : 0, value)
                 : value;
    };
    return {part(real), part(imaginary)};
  }
  Complex conjugate() const { return {real, -imaginary}; }
  Complex scaled(double factor) const {
    return {real * factor, imaginary * factor};
  }
  Complex times(Complex other) const {
    return {real * other.real - imaginary * other.imaginary,
            real * other.imaginary + imaginary * other.real};
  }
  double _Complex wide() const { return __builtin_complex(real, imaginary); }
};

Complex multiply(Complex left, Complex right) {
  Complex product = left.times(right);
  return product.isLost() && (left.isInfinite() || right.isInfinite())
             ? left.direction().times(right.direction()).scaled(__builtin_inf())
             : product;
}

/// Smith's method, which squares neither part of the divisor.
Complex divideFinite(Complex top, Complex bottom) {
  if (__builtin_fabs(bottom.real) < __builtin_fabs(bottom.imaginary)) {
    top = {top.imaginary, -top.real};
    bottom = {bottom.imaginary, -bottom.real};
  }
  double ratio = bottom.imaginary / bottom.real;
  double size = bottom.real + bottom.imaginary * ratio;
  return {(top.real + top.imaginary * ratio) / size,
          (top.imaginary - top.real * ratio) / size};
}

Complex divide(Complex top, Complex bottom) {
  Complex quotient = divideFinite(top, bottom);
  if (!quotient.isLost())
    return quotient;
  if (bottom.real == 0 && bottom.imaginary == 0)
    return top.scaled(__builtin_copysign(__builtin_inf(), bottom.real));
  Complex direction = top.direction().times(bottom.direction().conjugate());
  if (top.isInfinite() && bottom.isFinite())
    return direction.scaled(__builtin_inf());
  return bottom.isInfinite() && top.isFinite() ? direction.scaled(0) : quotient;
}

} // namespace

extern "C" {

float _Complex __warpstack___mulsc3(float a, float b, float c, float d) {
  return static_cast<float _Complex>(multiply({a, b}, {c, d}).wide());
}
double _Complex __warpstack___muldc3(double a, double b, double c, double d) {
  return multiply({a, b}, {c, d}).wide();
}
float _Complex __warpstack___divsc3(float a, float b, float c, float d) {
  return static_cast<float _Complex>(divide({a, b}, {c, d}).wide());
}
double _Complex __warpstack___divdc3(double a, double b, double c, double d) {
  return divide({a, b}, {c, d}).wide();
}

} // extern "C"
