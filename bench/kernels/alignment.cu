// Edit distances between strings of 64 letters. A block of 64 sweeps one table by anti-diagonals.
__global__ void alignment(const unsigned char* first, const unsigned char* second, int* distances) {
  __shared__ int table[65][66];
  int t = threadIdx.x, start = blockIdx.x * 64;
  table[0][t] = t;
  table[t + 1][0] = t + 1;
  if (t == 0) table[0][64] = 64;
  unsigned char letter = first[start + t];
  __syncthreads();
  for (int diagonal = 0; diagonal < 127; diagonal++) {
    int column = diagonal - t;
    if (column >= 0 && column < 64) {
      int kept = table[t][column] + (letter != second[start + column]);
      table[t + 1][column + 1] = min(kept, min(table[t][column + 1], table[t + 1][column]) + 1);
    }
    __syncthreads();
  }
  if (t == 0) distances[blockIdx.x] = table[64][64];
}
