typedef struct {
  __global char* start;
  ulong pitch;
  int size[3], edge[3];
  int channels, channel_bytes, is_signed, is_float, is_fraction, is_linear, is_normalized;
  float border[4];
} ocl_texture;
enum { ocl_wrap, ocl_clamp, ocl_mirror, ocl_border };

__global char* ocl_texel_address(ulong handle, long byte, int y, int z) {
  __global const ocl_texture* t = (__global const ocl_texture*)handle;
  return t->start + byte + (y + (long)z * t->size[1]) * t->pitch;
}

// Each channel as a 32-bit integer or float.
uint4 ocl_texel(ulong handle, int x, int y, int z) {
  __global const ocl_texture* t = (__global const ocl_texture*)handle;
  uint bits[4] = {0};
  bool is_outside = (uint)x >= t->size[0] || (uint)y >= t->size[1] || (uint)z >= t->size[2];
  for (int c = 0; c < t->channels; c++) {
    __global char* at =
        ocl_texel_address(handle, ((long)x * t->channels + c) * t->channel_bytes, y, z);
    int spare = 32 - 8 * t->channel_bytes;
    if (is_outside) {
      bits[c] = as_uint(t->border[c]);
      continue;
    }
    bits[c] = !spare ? *(__global uint*)at : spare == 16 ? *(__global ushort*)at : (uchar)*at;
    if (t->is_signed) bits[c] = (int)(bits[c] << spare) >> spare;
    float largest = (1 << (32 - spare - t->is_signed)) - 1;
    if (t->is_fraction) bits[c] = as_uint(fmax((int)bits[c] / largest, -1.0f));
  }
  return vload4(0, bits);
}

int ocl_texel_index(int index, int size, int edge) {
  int period = edge == ocl_mirror ? 2 * size : size, wrapped = (index % period + period) % period;
  if (edge == ocl_wrap || edge == ocl_mirror)
    return wrapped < size ? wrapped : period - 1 - wrapped;
  return edge == ocl_clamp ? clamp(index, 0, size - 1) : index;
}

// A filter's weights have 8 bits.
uint4 ocl_sample(ulong handle, int axes, float x, float y, float z) {
  __global const ocl_texture* t = (__global const ocl_texture*)handle;
  float place[3] = {x, y, z}, weight[3] = {0};
  int index[3][2] = {{0}};
  for (int a = 0; a < axes; a++) {
    float at = isnan(place[a]) ? 0 : t->is_normalized ? place[a] * t->size[a] : place[a];
    int position = floor(clamp(at, -0x1p21f, 0x1p21f) * 512);
    int fixed = t->is_linear ? ((position + 1) >> 1) - 128 : position >> 9 << 8;
    for (int i = 0; i < 2; i++)
      index[a][i] = ocl_texel_index((fixed >> 8) + i, t->size[a], t->edge[a]);
    weight[a] = (fixed & 255) / 256.0f;
  }
  if (!t->is_linear) return ocl_texel(handle, index[0][0], index[1][0], index[2][0]);
  float4 sum = 0;
  for (int corner = 0; corner < 1 << axes; corner++) {
    float share = 1;
    for (int a = 0; a < axes; a++) share *= corner >> a & 1 ? weight[a] : 1 - weight[a];
    uint4 texel =
        ocl_texel(handle, index[0][corner & 1], index[1][corner >> 1 & 1], index[2][corner >> 2]);
    if (share != 0) sum += share * as_float4(texel);
  }
  return as_uint4(sum);
}
