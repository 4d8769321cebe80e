// What Clang calls to multiply and divide C's complex numbers, and so std::complex.
#include "real.h"

namespace math {

template <class T>
struct Complex {
  T real, imaginary;

  bool is_infinite() const {
    return (abs(real) == kInfinity<T>) || (abs(imaginary) == kInfinity<T>);
  }
  bool is_lost() const { return (real != real) && (imaginary != imaginary); }
  Complex conjugate() const { return {real, -imaginary}; }
  Complex operator*(T factor) const { return {real * factor, imaginary * factor}; }
  Complex operator*(Complex z) const {
    return {fma(real, z.real, -imaginary * z.imaginary),
            fma(real, z.imaginary, imaginary * z.real)};
  }

  // A finite number that points the same way.
  Complex direction() const {
    auto part = [this](T x) {
      return is_infinite() || (x != x) ? copysign(T(abs(x) == kInfinity<T>), x) : x;
    };
    return {part(real), part(imaginary)};
  }
};

template <class T>
Complex<T> multiply(Complex<T> a, Complex<T> b) {
  bool is_infinite = (a * b).is_lost() && (a.is_infinite() || b.is_infinite());
  return is_infinite ? a.direction() * b.direction() * kInfinity<T> : a * b;
}

template <class T>
Complex<T> divide(Complex<T> a, Complex<T> b) {
  T size = at_least(abs(b.real), abs(b.imaginary));
  // An exact scaling keeps the divisor's square in range.
  T scale = power_of_two<T>(clamp(-frexp(size).exponent - 1, 1 - kBias<T>, kBias<T>));
  Complex<T> unit = b * scale, top = a * unit.conjugate();
  T square = (unit * unit.conjugate()).real;
  Complex<T> quotient = Complex<T>{top.real / square, top.imaginary / square} * scale;
  if (!quotient.is_lost()) [[likely]]
    return quotient;
  if (size == 0) return a * copysign(kInfinity<T>, b.real);
  if (a.is_infinite() == b.is_infinite()) return quotient;
  return a.direction() * b.direction().conjugate() * (a.is_infinite() ? kInfinity<T> : 0);
}

}  // namespace math

#define ANYWARP_COMPLEX(T, name, operation)                      \
  ANYWARP_LIBRARY _Complex T name(T a, T b, T c, T d) {          \
    auto [real, imaginary] = math::operation<T>({a, b}, {c, d}); \
    return __builtin_complex(real, imaginary);                   \
  }
ANYWARP_COMPLEX(float, __mulsc3, multiply)
ANYWARP_COMPLEX(double, __muldc3, multiply)
ANYWARP_COMPLEX(float, __divsc3, divide)
ANYWARP_COMPLEX(double, __divdc3, divide)
