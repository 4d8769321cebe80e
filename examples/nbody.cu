// Two galaxies collide. Every star pulls on every other; the program draws the result, and
// checks that the simulation has kept the total energy.
#include <chrono>
#include <cmath>
#include <cstdio>
#include <random>

constexpr int kStars = 2048, kBlock = 128, kSteps = 300;
constexpr float kStep = 0.02f, kSoftening = 0.02f;

// A star's w is its mass.
__global__ void accelerate(const float4* stars, float3* velocities) {
  __shared__ float4 tile[kBlock];
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float4 self = stars[i];
  float3 velocity = velocities[i];
  for (int start = 0; start < kStars; start += kBlock) {
    tile[threadIdx.x] = stars[start + threadIdx.x];
    __syncthreads();
    for (int j = 0; j < kBlock; j++) {
      float dx = tile[j].x - self.x, dy = tile[j].y - self.y, dz = tile[j].z - self.z;
      float inverse = rsqrtf(dx * dx + dy * dy + dz * dz + kSoftening);
      float kick = kStep * tile[j].w * inverse * inverse * inverse;
      velocity.x += dx * kick;
      velocity.y += dy * kick;
      velocity.z += dz * kick;
    }
    __syncthreads();
  }
  velocities[i] = velocity;
}

__global__ void drift(float4* stars, const float3* velocities, float time) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  stars[i].x += velocities[i].x * time;
  stars[i].y += velocities[i].y * time;
  stars[i].z += velocities[i].z * time;
}

// Two spinning discs, on course for a glancing blow.
void makeGalaxies(float4* stars, float3* velocities) {
  std::mt19937 generator;
  auto uniform = [&] { return generator() / 4294967296.0f; };
  for (int i = 0; i < kStars; i++) {
    float side = i % 2 ? 1 : -1;
    float radius = 0.8f * uniform(), angle = 6.2831853f * uniform(), height = 0.1f * uniform();
    float x = radius * cosf(angle), y = radius * sinf(angle),
          spin = 1 / sqrtf(radius * radius + 0.05f);
    stars[i] = make_float4(x + 2 * side, y + 0.6f * side, height, 2.0f / kStars);
    velocities[i] = make_float3(-y * spin - 0.35f * side, x * spin, 0);
  }
}

double energy(const float4* stars, const float3* velocities) {
  double total = 0;
  for (int i = 0; i < kStars; i++) {
    float4 a = stars[i];
    float3 v = velocities[i];
    total += 0.5 * a.w * (v.x * v.x + v.y * v.y + v.z * v.z);
    for (int j = 0; j < i; j++) {
      double dx = stars[j].x - a.x, dy = stars[j].y - a.y, dz = stars[j].z - a.z;
      total -= a.w * stars[j].w / sqrt(dx * dx + dy * dy + dz * dz + kSoftening);
    }
  }
  return total;
}

void draw(const float4* stars) {
  constexpr int kRows = 22, kColumns = 76;
  int counts[kRows][kColumns] = {};
  for (int i = 0; i < kStars; i++) {
    int row = floorf(kRows / 2 - 5 * stars[i].y), column = floorf(kColumns / 2 + 10 * stars[i].x);
    if (row >= 0 && row < kRows && column >= 0 && column < kColumns) counts[row][column]++;
  }
  for (auto& row : counts) {
    for (int count : row) putchar(" .:+*#@"[min(6, int(ceil(log2(count + 1))))]);
    putchar('\n');
  }
}

void check(cudaError_t status) {
  if (status == cudaSuccess) return;
  fprintf(stderr, "CUDA error: %s\n", cudaGetErrorString(status));
  exit(1);
}

int main() {
  cudaDeviceProp device;
  check(cudaGetDeviceProperties(&device, 0));
  float4* stars;
  float3* velocities;
  check(cudaMallocManaged(&stars, kStars * sizeof(float4)));
  check(cudaMallocManaged(&velocities, kStars * sizeof(float3)));
  makeGalaxies(stars, velocities);
  double before = energy(stars, velocities);

  auto start = std::chrono::steady_clock::now();
  for (int step = 0; step < kSteps; step++) {
    drift<<<kStars / kBlock, kBlock>>>(stars, velocities, kStep / 2);
    accelerate<<<kStars / kBlock, kBlock>>>(stars, velocities);
    drift<<<kStars / kBlock, kBlock>>>(stars, velocities, kStep / 2);
  }
  check(cudaGetLastError());
  check(cudaDeviceSynchronize());
  std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;

  draw(stars);
  double change = fabs(energy(stars, velocities) / before - 1);
  bool kept = change < 1e-3;
  printf("%d stars, %d steps in %.2f s on %s\n", kStars, kSteps, elapsed.count(), device.name);
  printf("The energy changed by %.4f%%: %s\n", 100 * change, kept ? "PASS" : "FAIL");
  check(cudaFree(stars));
  check(cudaFree(velocities));
  return kept ? 0 : 1;
}
