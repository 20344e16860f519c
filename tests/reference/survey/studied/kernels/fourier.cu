__global__ void direct(const float2* x, float2* y, int n) {
  int t = threadIdx.x;
  x += blockIdx.x * n;
  float2 v = {0, 0};
  for (int k = 0; k < n; ++k) {
    float s, c;
    __sincosf(-6.2831853f * (k * t & (n - 1)) / 128, &s, &c);
    v.x += x[k].x * c - x[k].y * s, v.y += x[k].x * s + x[k].y * c;
  }
  y[blockIdx.x * n + t] = v;
}

__global__ void butterflies(const float2* x, float2* y, int n) {
  __shared__ float2 s[128];
  int t = threadIdx.x;
  s[__brev(t) >> 25] = x[blockIdx.x * n + t];
  for (int d = 1; d < n; d *= 2) {
    __syncthreads();
    float2 a = s[t & ~d], b = s[t | d];
    float sine, cosine;
    sincospif(-float(t & (2 * d - 1)) / d, &sine, &cosine);
    __syncthreads();
    s[t] = {a.x + b.x * cosine - b.y * sine, a.y + b.x * sine + b.y * cosine};
  }
  y[blockIdx.x * n + t] = s[t];
}
