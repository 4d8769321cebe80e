// The twin of nbody.cu.
void nbody(sycl::handler& group, sycl::nd_range<1> space, const sycl::float4* bodies,
           sycl::float4* accelerations, float softening, int n) {
  sycl::local_accessor<sycl::float4> tile(256, group);
  group.parallel_for(space, [=](sycl::nd_item<1> item) {
    int i = item.get_global_id(0);
    sycl::float4 self = bodies[i];
    float ax = 0.0f, ay = 0.0f, az = 0.0f;
    for (int start = 0; start < n; start += 256) {
      tile[item.get_local_id(0)] = bodies[start + item.get_local_id(0)];
      sycl::group_barrier(item.get_group());
      for (int j = 0; j < 256; j++) {
        sycl::float4 other = tile[j];
        float dx = other.x() - self.x(), dy = other.y() - self.y(), dz = other.z() - self.z();
        float inverse = sycl::rsqrt(dx * dx + dy * dy + dz * dz + softening);
        float pull = other.w() * inverse * inverse * inverse;
        ax += dx * pull;
        ay += dy * pull;
        az += dz * pull;
      }
      sycl::group_barrier(item.get_group());
    }
    accelerations[i] = sycl::float4(ax, ay, az, 0.0f);
  });
}
