// The power of eight tones in each frame of 16-bit samples, by the Goertzel recurrence.
__device__ float power(const short* samples, int length, float coefficient) {
  float a = 0, b = 0;
  for (int t = 0; t < length; ++t) {
    float next = samples[t] + coefficient * a - b;
    b = a;
    a = next;
  }
  return a * a + b * b - coefficient * a * b;
}

__global__ void direct(const short* samples, const float* hertz, float* out, int length) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = power(samples + i / 8 * length, length, 2 * cospif(hertz[i % 8] / 4000));
}

__global__ void staged(const short* samples, const float* hertz, float* out, int length) {
  extern __shared__ short frames[];
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int count = blockDim.x / 8 * length;
  for (int t = threadIdx.x; t < count; t += blockDim.x) frames[t] = samples[blockIdx.x * count + t];
  __syncthreads();
  out[i] = power(frames + threadIdx.x / 8 * length, length, 2 * cospif(hertz[i % 8] / 4000));
}
