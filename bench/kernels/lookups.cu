// Monte Carlo sampling of tabulated cross sections: a binary search, then an interpolation.
__global__ void lookups(const float* energies, const float* sections, float* totals, int points,
                        int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  unsigned state = i * 2654435761u;
  float total = 0.0f;
  for (int sample = 0; sample < 4; sample++) {
    state = state * 1664525u + 1013904223u;
    float energy = (state >> 8) / 16777216.0f;
    int low = 0, high = points - 1;
    while (high - low > 1) {
      int middle = (low + high) / 2;
      if (energies[middle] > energy)
        high = middle;
      else
        low = middle;
    }
    float share = (energy - energies[low]) / (energies[high] - energies[low]);
    for (int k = 0; k < 4; k++)
      total += (1.0f - share) * sections[4 * low + k] + share * sections[4 * high + k];
  }
  totals[i] = total;
}
