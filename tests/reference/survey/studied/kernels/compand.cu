// Packs 16-bit sound into a sign, a 3-bit exponent and a 4-bit mantissa.
__global__ void searching(const short* sound, unsigned char* codes, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  int sample = sound[i], sign = 0;
  if (sample < 0) {
    sample = -sample;
    sign = 128;
  }
  sample = min(sample + 132, 32767);
  int exponent = 0;
  for (int rest = sample >> 8; rest > 0; rest >>= 1) ++exponent;
  codes[i] = sign | exponent << 4 | (sample >> (exponent + 3) & 15);
}

__device__ unsigned char encode(int sample) {
  int size = min(abs(sample) + 132, 32767), exponent = 24 - __clz(size);
  return (sample < 0) << 7 | exponent << 4 | (size >> (exponent + 3) & 15);
}

__global__ void leading_zeros(const short4* sound, uchar4* codes, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
    short4 s = sound[i];
    codes[i] = make_uchar4(encode(s.x), encode(s.y), encode(s.z), encode(s.w));
  }
}
