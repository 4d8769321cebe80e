// One level of a breadth-first search: counts the edges from the frontier into each new vertex.
__global__ void frontier(const int* starts, const int* targets, const int* levels, int* arrivals,
                         int level, int n) {
  int vertex = blockIdx.x * blockDim.x + threadIdx.x;
  if (vertex >= n || levels[vertex] != level) return;
  for (int edge = starts[vertex]; edge < starts[vertex + 1]; edge++) {
    int target = targets[edge];
    if (levels[target] > level) atomicAdd(&arrivals[target], 1);
  }
}
