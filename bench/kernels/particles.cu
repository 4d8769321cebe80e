// One step for an array of structs, with a bounce at the floor.
struct Particle {
  float x, y, z, vx, vy, vz, mass;
};

__global__ void particles(const Particle* before, Particle* after, float dt, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  Particle p = before[i];
  if (p.z < 0.0f) p.vz = fabsf(p.vz);
  p.vx -= dt * p.x / p.mass;
  p.x += dt * p.vx;
  p.y += dt * p.vy;
  p.z += dt * p.vz;
  after[i] = p;
}
