// Checks which element of a matrix each lane's fragment holds, and products of every shape and type.
#include <cstdio>
#include <cuda_bf16.h>
#include <mma.h>
using namespace nvcuda::wmma;

const int STRIDE = 32;

template <class T> __device__ T make(int value) { return T(float(value)); }
template <class T> __device__ T *filled(int factor, int modulus, int shift) {
  __shared__ __align__(32) char bytes[32 * STRIDE * 8];
  T *matrix = (T *)bytes;
  __syncwarp();
  for (int i = threadIdx.x; i < 32 * STRIDE; i += 32) matrix[i] = make<T>(i * factor % modulus - shift);
  __syncwarp();
  return matrix;
}

template <class Fragment> __device__ void show(const char *name, Fragment &fragment) {
  unsigned hash = 0;
  for (int i = 0; i < fragment.num_elements; i++) hash = hash * 31 + int(float(fragment.x[i]));
  hash = __reduce_add_sync(~0u, hash * (2 * threadIdx.x + 1));
  if (threadIdx.x == 0) printf(" %s %d %08x", name, (int)fragment.num_elements, hash);
}

template <int M, int N, int K, class Input, class Stored, class Sum, class LayoutA, class LayoutB>
__global__ void product(layout_t layout) {
  fragment<matrix_a, M, N, K, Input, LayoutA> a;
  fragment<matrix_b, M, N, K, Input, LayoutB> b;
  fragment<accumulator, M, N, K, Sum> c, d;
  int shift = float(make<Stored>(-1)) < 0 ? 5 : 0;
  load_matrix_sync(a, filled<Stored>(7, 11, shift), STRIDE);
  load_matrix_sync(b, filled<Stored>(5, 13, shift), STRIDE);
  load_matrix_sync(c, filled<Sum>(1, 101, 50), STRIDE, layout);
  mma_sync(d, a, b, c);
  Sum *out = filled<Sum>(0, 1, 0);
  store_matrix_sync(out, d, STRIDE, layout);
  __syncwarp();
  if (threadIdx.x == 0) {
    unsigned hash = 0;
    for (int i = 0; i < 32 * STRIDE; i++) hash = hash * 31 + int(float(out[i]));
    printf("%dx%dx%d of %d bytes: product %08x", M, N, K, (int)sizeof(Stored), hash);
  }
  show("a", a), show("b", b), show("c", c);
  if (threadIdx.x == 0) printf("\n");
}

template <int K, class Input> __global__ void packedProduct() {
  __shared__ __align__(32) unsigned words[64];
  __shared__ __align__(32) int out[64];
  for (int i = threadIdx.x; i < 64; i += 32) words[i] = (i + 1) * 0x9e3779b9u;
  __syncwarp();
  fragment<matrix_a, 8, 8, K, Input, row_major> a;
  fragment<matrix_b, 8, 8, K, Input, col_major> b;
  fragment<accumulator, 8, 8, K, int> c;
  fill_fragment(c, 3);
  load_matrix_sync(a, words, K);
  load_matrix_sync(b, words, 2 * K);
  if constexpr (K == 128) bmma_sync(c, a, b, c); else mma_sync(c, a, b, c);
  store_matrix_sync(out, c, 8, mem_row_major);
  __syncwarp();
  if (threadIdx.x == 0) printf("8x8x%d: %d in %d words, %d %d %d\n", K, (int)a.num_elements, (int)a.num_storage_elements, out[1], out[26], out[63]);
}

int main() {
  product<16, 16, 16, half, half, float, row_major, col_major><<<1, 32>>>(mem_row_major);
  product<16, 16, 16, half, half, half, col_major, row_major><<<1, 32>>>(mem_col_major);
  product<32, 8, 16, half, half, float, row_major, row_major><<<1, 32>>>(mem_row_major);
  product<8, 32, 16, half, half, float, col_major, col_major><<<1, 32>>>(mem_row_major);
  product<16, 16, 16, __nv_bfloat16, __nv_bfloat16, float, row_major, row_major><<<1, 32>>>(mem_col_major);
  product<16, 16, 8, precision::tf32, float, float, row_major, col_major><<<1, 32>>>(mem_row_major);
  product<16, 16, 16, signed char, signed char, int, row_major, col_major><<<1, 32>>>(mem_row_major);
  product<8, 32, 16, unsigned char, unsigned char, int, col_major, row_major><<<1, 32>>>(mem_row_major);
  product<8, 8, 4, double, double, double, row_major, col_major><<<1, 32>>>(mem_row_major);
  packedProduct<32, experimental::precision::s4><<<1, 32>>>();
  packedProduct<128, experimental::precision::b1><<<1, 32>>>();
  printf("status %d\n", (int)cudaDeviceSynchronize());
  return 0;
}
