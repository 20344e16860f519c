// The opposite strand of a DNA sequence.
__global__ void by_cases(const char* in, char* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  switch (in[n - 1 - i]) {
    case 'A': out[i] = 'T'; break;
    case 'C': out[i] = 'G'; break;
    case 'G': out[i] = 'C'; break;
    case 'T': out[i] = 'A'; break;
    default: out[i] = 'N';
  }
}

__device__ unsigned opposite(unsigned letters) {
  unsigned strong = letters >> 1 & 0x01010101;
  return __byte_perm(letters ^ 0x15151515 ^ strong * 0x11, 0, 0x0123);
}

__global__ void sixteen_at_once(const uint4* in, uint4* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n / 16) return;
  uint4 v = in[n / 16 - 1 - i];
  out[i] = make_uint4(opposite(v.w), opposite(v.z), opposite(v.y), opposite(v.x));
}
