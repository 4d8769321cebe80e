// Each kernel counts the checks that fail, and keeps the line of one. The values are those that the
// OpenCL C specification gives. `one` is 1, which the compiler does not know.
#define CHECK(...) \
  if (!(__VA_ARGS__)) *failed = __LINE__
#define SAME(x, ...) CHECK(all((x) == (__VA_ARGS__)))
#define NEAR(x, y) CHECK(fabs((x) - (y)) <= 1e-5f * fabs((float)(y)))

constant int table[] = {3, 5, 7};

kernel void reals(global int* failed, float one) {
  float4 v = (float4)(1, -4, 9, 16) * one, whole;
  SAME(sqrt(fabs(v)), (float4)(1, 2, 3, 4));
  SAME(fmax(v, 2.f), (float4)(2, 2, 9, 16));
  SAME(clamp(v, 0.f, 10.f), (float4)(1, 0, 9, 10));
  SAME(fract(v / 8, &whole), (float4)(0.125f, 0.5f, 0.125f, 0));
  SAME(whole, (float4)(0, -1, 1, 2));
  SAME(isless(v, (float4)(2)), (int4)(-1, -1, 0, 0));
  SAME(step(2.f, v), (float4)(0, 0, 1, 1));
  SAME(cross((float3)(one, 0, 0), (float3)(0, 2, 0)), (float3)(0, 0, 2));
  SAME(select(v, -v, (uint4)(1, 0x80000000, 0, ~0u)), (float4)(1, 4, 9, -16));
  SAME(shuffle2(v.lo, v.hi, (uint4)(3, 0, 6, 1)), (float4)(16, 1, 9, -4));
  int2 exponents;
  SAME(frexp(v.zw, &exponents), (float2)(0.5625f, 0.5f));
  SAME(exponents, (int2)(4, 5));
  CHECK(isless(one, 2.f) == 1 && select(1.f, 2.f, (int)one) == 2 && signbit(-one) == 1);
  CHECK(dot(v, v) == 354 && mix(2.f, 4.f, one / 4) == 2.5f && smoothstep(0.f, 2.f, one) == 0.5f);
  CHECK(isnan(powr(-one, 2.f)) && rootn(-27 * one, 3) == -3 && sign(-one) == -1);
  CHECK(fract(-1e-20f * one, &one) < 1 && one == -1);
  one = -one;
  NEAR(pown(-2 * one, 3), -8);
  NEAR(length((float2)(3e30f, 4e30f) * one), 5e30f);
  NEAR(normalize((float2)(3e-30f, 4e-30f) * one).y, 0.8f);
  NEAR(sin(M_PI_F / 6 * one), 0.5f);
  NEAR(native_exp(one), M_E_F);
  NEAR(atan2pi(one, one), 0.25f);
  NEAR(log(M_E * one), 1);
}

kernel void integers(global int* failed, float real) {
  int one = real;
  SAME(add_sat((uchar2)(200, 1), (uchar2)(100 * one)), (uchar2)(255, 101));
  SAME(clz((ushort2)(one, 0)), (ushort2)(15, 16));
  SAME(abs((char2)(-128, -one)), (uchar2)(128, 1));
  CHECK(sub_sat((char)-100, (char)(100 * one)) == -128 && mad_sat(INT_MAX, 2 * one, 0) == INT_MAX);
  CHECK(mul_hi(-one, 2) == -1 && mul_hi(ULONG_MAX, 4ul * one) == 3 && hadd(INT_MAX, INT_MAX) > 0);
  CHECK(rotate(0x80000001u, 33u * one) == 3 && rotate((uchar)0x81, (uchar)one) == 3);
  CHECK(upsample((short)-one, (ushort)2) == -65534 && abs_diff(INT_MIN, one) == 0x80000001u);
  CHECK(popcount(-one) == 32 && one << 33 * one == 2 && table[one] == 5);
  CHECK(bitselect(2.f, -3.f, -0.f * real) == -2 && as_uint(real) == 0x3f800000);
  CHECK(any((int2)(1, -one)) && !all((int2)(1, -one)));
}

kernel void conversions(global int* failed, float one) {
  float4 v = (float4)(-1.5f, 2.5f, 300, NAN) * one;
  SAME(convert_uchar4_sat(v), (uchar4)(0, 2, 255, 0));
  SAME(convert_int2_rte(v.lo), (int2)(-2, 2));
  SAME(convert_int2_rtp(v.lo), (int2)(-1, 3));
  SAME(convert_long4_sat_rtn(v), (long4)(-2, 2, 300, 0));
  SAME(convert_char2_sat((int2)(-300, 300) * (int)one), (char2)(-128, 127));
  int odd = 16777217 * (int)one;
  CHECK(convert_float_rtp(odd) == 16777218 && convert_float_rtz(-odd) == -16777216);
  CHECK(convert_float_rtn(-odd) == -16777218 && convert_float_rtz(INT_MAX * (int)one) < 0x1p31f);
  CHECK(convert_float_rtp(1e-60 * one) > 0 && convert_float_rtz(1e60 * one) == FLT_MAX);
  CHECK(convert_uint_sat(-odd) == 0 && convert_int_sat(~0u * (uint)one) == INT_MAX);
  float row[7] = {0, 1, 2, 3, 4, 5, 6};
  vstore3(vload3(0, row) * 2 * one, 1, row);
  CHECK(row[5] == 4 && row[6] == 6);
  ushort bits[2];
  vstore_half2_rtp((float2)(one, 1.0001f), 0, (half*)bits);
  CHECK(bits[0] == 0x3c00 && bits[1] == 0x3c01 && vload_half(0, (half*)bits) == 1);
}

// Launched as one work-group of 20 x 4, whose last sub-group has 16 work-items.
kernel void groups(global int* failed, float one) {
  local int count, copy[3];
  local atomic_uint bits;
  int i = get_local_linear_id(), lane = get_sub_group_local_id();
  CHECK(get_work_dim() == 2 && get_global_size(1) == 4 && get_local_size(7) == 1);
  CHECK(get_global_id(0) + 20 * get_global_id(1) == i && lane == i % 32);
  CHECK(get_num_sub_groups() == 3 && get_sub_group_size() == (i < 64 ? 32 : 16));
  CHECK(sub_group_reduce_add(one) == get_sub_group_size());
  CHECK(sub_group_scan_exclusive_max(i) == (lane ? i - 1 : INT_MIN));
  CHECK(sub_group_broadcast((long)i << 32, 1) == (long)(i - lane + 1) << 32);
  CHECK(work_group_reduce_max(i) == 79);
  CHECK(work_group_scan_inclusive_add(i) == i * (i + 1) / 2);
  CHECK(work_group_broadcast(i, 3, 2) == 43);
  CHECK(work_group_any(i == 70));
  if (i == 0) count = 0, atomic_init(&bits, 0);
  barrier(CLK_LOCAL_MEM_FENCE);
  atomic_inc(&count);
  atomic_fetch_or_explicit(&bits, 1u << i % 4, memory_order_relaxed, memory_scope_work_group);
  uint expected = 99;
  CHECK(!atomic_compare_exchange_strong_explicit(&bits, &expected, 0, memory_order_relaxed,
                                                 memory_order_relaxed, memory_scope_work_group));
  event_t copied = async_work_group_copy(copy, failed + 1, 3, 0);
  wait_group_events(1, &copied);
  CHECK(atomic_cmpxchg(&count, -1, 0) == 80 && atomic_load(&bits) == 15 && copy[2] == 3);
}
