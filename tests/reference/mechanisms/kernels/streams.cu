__global__ void read(const int4* x, int4* y) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (x[i].x == 77) y[0].x = 1;
}
__global__ void write(const int4* x, int4* y) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  y[i] = make_int4(i, i, i, i);
}
__global__ void copy(const int4* x, int4* y) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  y[i] = x[i];
}
__global__ void update(const int4* x, int4* y) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int4 v = y[i];
  y[i] = make_int4(v.y, v.z, v.w, v.x);
}
