// Writes every three bytes as four letters.
__device__ char letter(unsigned v) {
  if (v < 26) return 'A' + v;
  if (v < 52) return 'a' + v - 26;
  if (v < 62) return '0' + v - 52;
  return v == 62 ? '+' : '/';
}

__global__ void by_ranges(const unsigned char* in, char* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  unsigned group = in[3 * i] << 16 | in[3 * i + 1] << 8 | in[3 * i + 2];
  for (int k = 0; k < 4; ++k) out[4 * i + k] = letter(group >> (18 - 6 * k) & 63);
}

__global__ void by_table(const uchar3* in, char4* out, int n) {
  __shared__ char letters[64];
  if (threadIdx.x < 64) letters[threadIdx.x] = letter(threadIdx.x);
  __syncthreads();
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
    uchar3 v = in[i];
    unsigned g = v.x << 16 | v.y << 8 | v.z;
    out[i] = make_char4(letters[g >> 18], letters[g >> 12 & 63], letters[g >> 6 & 63], letters[g & 63]);
  }
}
