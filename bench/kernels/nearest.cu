// The distance to the eighth nearest of some points, by insertion into a private array.
__global__ void nearest(const float2* queries, const float2* points, float* eighth, int count,
                        int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  float2 query = queries[i];
  float best[8];
  for (int k = 0; k < 8; k++) best[k] = INFINITY;
  for (int j = 0; j < count; j++) {
    float dx = points[j].x - query.x, dy = points[j].y - query.y, squared = dx * dx + dy * dy;
    if (squared >= best[7]) continue;
    int k = 7;
    for (; k > 0 && best[k - 1] > squared; k--) best[k] = best[k - 1];
    best[k] = squared;
  }
  eighth[i] = best[7];
}
