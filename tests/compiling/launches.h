// The ways to write a launch. Each prints the next number.
#pragma once
// clang-format off
__global__ void say(int number = 1) { printf("%d ", number + gridDim.x - 1); }
template <int kNumber, class T = int>
__global__ void sayConstant() { printf("%d ", kNumber); }
namespace outer { static __global__ void say(int number) { printf("%d ", number); } }
template <class T> struct Box { static const int size = 1; };
struct Holder { void (*kernels[1])(int); };
template <class T> bool operator<<(Box<T>, T) { return true; }
template bool operator<< <int>(Box<int>, int);

#define LAUNCH(kernel) kernel<<<1, 1>>>
#define PASTED(start) \
  start##Constant<9> \
      <<<1, 1>>>()

inline void launchInEveryWay() {
  Holder holder{{say}}, *pointer = &holder;
  say<<<1, 1>>>();
  if (pointer) ::say<<<dim3(1), 4 >> 2, 0, 0>>>(2); else say<<<1, 1>>>(0);
  if (!pointer) {} else outer::say << <1, 1 >> > (3);
  sayConstant<(8 >> 1), Box<Box<int>>><<<Box<Box<Box<int>>>::size, 1>>>();
  if (pointer) (*holder.kernels[0])<<<1, 1>>>(5);
  pointer->kernels[0] /* <<< */ <<<1, // one block
      1>>>(6);
  for (int i = 7; i < 8; i++) LAUNCH(say)(i);
  [] { return say<<<1, 1>>>(8); }();
  PASTED(say);
  pointer ? say<<<1, 1>>>(10) : say<<<1, 1>>>(0);
  say<<<1, 1>>>((say<<<1, 1>>>(11), 12));
  switch (1) case 1: sayConstant<__LINE__><<<1, 1>>>();
  cudaDeviceSynchronize();
  puts("<<<done>>>");
}
