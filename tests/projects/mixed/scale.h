#pragma once

extern __device__ int factor;
extern __managed__ int calls;
__device__ int scale(int value);
__device__ int offset(int value);
