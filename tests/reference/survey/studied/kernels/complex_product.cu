struct Pair {
  float re, im;
};

__global__ void fields(const Pair* a, const Pair* b, Pair* c) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  c[i].re = a[i].re * b[i].re - a[i].im * b[i].im;
  c[i].im = a[i].re * b[i].im + a[i].im * b[i].re;
}

__global__ void vectors(const float2* a, const float2* b, float2* c) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float2 x = a[i], y = b[i];
  c[i] = make_float2(x.x * y.x - x.y * y.y, x.x * y.y + x.y * y.x);
}
