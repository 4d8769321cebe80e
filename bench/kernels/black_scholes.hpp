// The twin of black_scholes.cu.

// Abramowitz and Stegun's formula 26.2.17.
float normal_distribution(float d) {
  float k = 1.0f / (1.0f + 0.2316419f * sycl::fabs(d));
  float series =
      k * (0.31938153f +
           k * (-0.356563782f + k * (1.781477937f + k * (-1.821255978f + k * 1.330274429f))));
  float tail = 0.39894228f * sycl::exp(-0.5f * d * d) * series;
  return d > 0.0f ? 1.0f - tail : tail;
}

void black_scholes(sycl::handler& group, sycl::nd_range<1> space, const float* spot,
                   const float* strike, const float* years, float* call, float* put, float rate,
                   float volatility, int n) {
  group.parallel_for(space, [=](sycl::nd_item<1> item) {
    int i = item.get_global_id(0);
    if (i >= n) return;
    float s = spot[i], x = strike[i], t = years[i];
    float spread = volatility * sycl::sqrt(t);
    float d1 = (sycl::log(s / x) + (rate + 0.5f * volatility * volatility) * t) / spread;
    float n1 = normal_distribution(d1), n2 = normal_distribution(d1 - spread);
    float discounted = x * sycl::exp(-rate * t);
    call[i] = s * n1 - discounted * n2;
    put[i] = discounted * (1.0f - n2) - s * (1.0f - n1);
  });
}
