// Heat spreads over a ring of rows, of which each MPI rank owns a band. After every step the ranks
// swap their edge rows, and at the end each checks its band against a run on the host.
//
//   anywarp-nvcc -ccbin mpicxx -O2 halo_exchange.cu -o halo_exchange
//   ANYWARP_DEVICE=cpu mpirun -n 2 ./halo_exchange
//
// MPI gets device pointers, which on the CPU device are ordinary memory. On a GPU that takes an MPI
// that knows CUDA; with any other, pass --staged to go through the host.
#include <mpi.h>

#include <cstdio>
#include <cstring>
#include <vector>

constexpr int kWidth = 256, kRowsEach = 64, kSteps = 100;
constexpr size_t kRowBytes = kWidth * sizeof(float);

void check(cudaError_t status) {
  if (status == cudaSuccess) return;
  fprintf(stderr, "%s\n", cudaGetErrorString(status));
  MPI_Abort(MPI_COMM_WORLD, 1);
}

__host__ __device__ float relaxed(const float* above, const float* row, const float* below, int x) {
  return (above[x] + below[x] + row[(x + 1) % kWidth] + row[(x + kWidth - 1) % kWidth]) / 4;
}

// A band's first and last rows are copies of its neighbours' edges.
__global__ void relax(const float* band, float* next) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y + 1;
  const float* row = band + y * kWidth;
  next[y * kWidth + x] = relaxed(row - kWidth, row, row + kWidth, x);
}

void passRow(const float* row, int to, float* halo, int from, bool staged) {
  float outgoing[kWidth], incoming[kWidth];
  if (staged) check(cudaMemcpy(outgoing, row, kRowBytes, cudaMemcpyDeviceToHost));
  MPI_Sendrecv(staged ? outgoing : row, kWidth, MPI_FLOAT, to, 0, staged ? incoming : halo, kWidth,
               MPI_FLOAT, from, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  if (staged) check(cudaMemcpy(halo, incoming, kRowBytes, cudaMemcpyHostToDevice));
}

std::vector<float> relaxOnHost(std::vector<float> grid, int rows) {
  std::vector<float> next(grid.size());
  auto row = [&](int y) { return &grid[(y + rows) % rows * kWidth]; };
  for (int step = 0; step < kSteps; step++, grid.swap(next))
    for (int y = 0; y < rows; y++)
      for (int x = 0; x < kWidth; x++)
        next[y * kWidth + x] = relaxed(row(y - 1), row(y), row(y + 1), x);
  return grid;
}

int main(int count, char** arguments) {
  MPI_Init(&count, &arguments);
  bool staged = count > 1 && !strcmp(arguments[1], "--staged");
  int rank, ranks, devices;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  check(cudaGetDeviceCount(&devices));
  check(cudaSetDevice(rank % devices));
  int up = (rank + ranks - 1) % ranks, down = (rank + 1) % ranks, cells = kRowsEach * kWidth;

  std::vector<float> start(ranks * cells), result(cells);
  for (size_t i = 0; i < start.size(); i++) start[i] = i * i % 1009;
  float *band, *next;
  check(cudaMalloc(&band, (kRowsEach + 2) * kRowBytes));
  check(cudaMalloc(&next, (kRowsEach + 2) * kRowBytes));
  check(cudaMemcpy(band + kWidth, &start[rank * cells], kRowsEach * kRowBytes, cudaMemcpyDefault));

  for (int step = 0; step < kSteps; step++, std::swap(band, next)) {
    // MPI knows nothing of streams, so the rows must be finished before it reads them.
    check(cudaDeviceSynchronize());
    passRow(band + kWidth, up, band + kWidth + cells, down, staged);
    passRow(band + cells, down, band, up, staged);
    relax<<<dim3(kWidth / 128, kRowsEach), 128>>>(band, next);
    check(cudaGetLastError());
  }
  check(cudaMemcpy(result.data(), band + kWidth, kRowsEach * kRowBytes, cudaMemcpyDefault));

  std::vector<float> expected = relaxOnHost(start, ranks * kRowsEach);
  int right = 0;
  for (int i = 0; i < cells; i++) right += fabsf(result[i] - expected[rank * cells + i]) < 1e-3f;
  MPI_Allreduce(MPI_IN_PLACE, &right, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
  if (rank == 0) printf("%d of %d cells are right on %d ranks\n", right, ranks * cells, ranks);
  MPI_Finalize();
  return right != ranks * cells;
}
