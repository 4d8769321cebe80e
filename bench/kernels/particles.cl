typedef struct {
  float x, y, z, vx, vy, vz, mass;
} Particle;

KERNEL particles(global const Particle* before, global Particle* after, float dt, int n) {
  INDEX i = get_global_id(0);
  if (i >= n) return;
  Particle p = before[i];
  if (p.z < 0.0f) p.vz = fabs(p.vz);
  p.vx -= dt * p.x / p.mass;
  p.x += dt * p.vx;
  p.y += dt * p.vy;
  p.z += dt * p.vz;
  after[i] = p;
}
