// Two parity stripes over several disks: the plain sum, and the sum weighted by powers of two in GF(256).
__global__ void bytes(const unsigned char* data, unsigned char* p, unsigned char* q, int disks, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  unsigned char plain = 0, weighted = 0;
  for (int d = disks - 1; d >= 0; --d) {
    plain ^= data[d * n + i];
    weighted = (weighted << 1) ^ (weighted & 128 ? 0x1d : 0) ^ data[d * n + i];
  }
  p[i] = plain;
  q[i] = weighted;
}

__global__ void words(const size_t* data, size_t* p, size_t* q, int disks, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  size_t plain = 0, weighted = 0, ones = 0x0101010101010101;
  for (int d = disks - 1; d >= 0; --d) {
    size_t v = data[d * n + i];
    plain ^= v;
    weighted = (weighted << 1 & ~ones) ^ (weighted >> 7 & ones) * 0x1d ^ v;
  }
  p[i] = plain;
  q[i] = weighted;
}
