__global__ void bytes(const unsigned char* a, const unsigned char* b, unsigned char* c) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  c[i] = (3 * a[i] + b[i]) / 4;
}

__global__ void fours(const uchar4* a, const uchar4* b, uchar4* c) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  uchar4 p = a[i], q = b[i];
  c[i] = make_uchar4((3 * p.x + q.x) / 4, (3 * p.y + q.y) / 4, (3 * p.z + q.z) / 4, (3 * p.w + q.w) / 4);
}
