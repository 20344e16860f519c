// Mixes mono tracks down to stereo, each with its own left and right gain.
__device__ short clipped(float v) { return max(-32768, min(32767, __float2int_rn(v / 16))); }

__global__ void per_output(const short* tracks, const float* gains, short* out, int count, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= 2 * n) return;
  float sum = 0;
  for (int t = 0; t < count; ++t) sum += gains[2 * t + i % 2] * tracks[t * n + i / 2];
  out[i] = clipped(sum);
}

__global__ void two_frames(const short2* tracks, const float2* gains, short4* out, int count, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n / 2) return;
  float4 sum = {0, 0, 0, 0};
  for (int t = 0; t < count; ++t) {
    short2 s = tracks[t * (n / 2) + i];
    float2 g = gains[t];
    sum.x += g.x * s.x;
    sum.y += g.y * s.x;
    sum.z += g.x * s.y;
    sum.w += g.y * s.y;
  }
  out[i] = make_short4(clipped(sum.x), clipped(sum.y), clipped(sum.z), clipped(sum.w));
}
