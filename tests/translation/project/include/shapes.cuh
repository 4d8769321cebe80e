#pragma once
#include <cstdint>

#ifdef __CUDACC__
#define EVERYWHERE __host__ __device__ __forceinline__
#else
#define EVERYWHERE inline
#endif

constexpr int kThreads = 48;

namespace geometry {

// A point in the plane.
template <class T>
struct Point {
  T x = 1, y;  // x has a default
  static constexpr int axes = 2;
  __device__ Point() : y(2) {}
  EVERYWHERE Point(T x, T y = 7) : x(x), y(y) {}
  __device__ Point operator+(const Point& other) const { return {x + other.x, y + other.y}; }
  __device__ Point& operator*=(T factor) {
    x *= factor, y *= factor;
    return *this;
  }
  __device__ T& operator[](int axis) { return axis ? y : x; }
  __device__ operator T() const { return dot(*this) * axes; }
  __device__ T dot(const Point& other) const { return x * other.x + y * other.y; }
};

}  // namespace geometry

struct Base {
  int id;
  __device__ Base(int id) : id(id) {}
  __device__ int twice() const { return 2 * id; }
};
struct Derived : Base {
  enum class Mode : uint8_t { Off, On = 200 } mode = Mode::On;
  __device__ Derived(int id) : Base(id + 1) {}
};

EVERYWHERE float3 operator*(float3 v, float s) { return make_float3(v.x * s, v.y * s, v.z * s); }
EVERYWHERE float4 operator+(const float4& a, const float4& b) {
  return {a.x + b.x, a.y + b.y, a.z + b.z, a.w - b.w};
}

__device__ float halved(float x);

void show(const char* name, const float* onDevice);
void runMemoryKernels(float* out);
