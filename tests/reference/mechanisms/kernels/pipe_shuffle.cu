template <int Chains>
__global__ void repeat(unsigned* y, int rounds) {
  int t = threadIdx.x;
  float fs[Chains], g = t + 1, h = rounds;
  unsigned us[Chains], v = t * 77 + 1, w = rounds * 9999 + t;
  double ds[Chains], e = t;
  unsigned long long qs[Chains];

#pragma unroll
  for (int c = 0; c < Chains; ++c) {
    fs[c] = t + c + 1;
    us[c] = t + c;
    ds[c] = t + c;
    qs[c] = t + c;
  }

#pragma unroll 1
  for (int r = 0; r < rounds; ++r) {
#pragma unroll
    for (int k = 0; k < 64; ++k) {
      float& f = fs[k % Chains];
      unsigned& u = us[k % Chains];
      double& d = ds[k % Chains];
      unsigned long long& q = qs[k % Chains];
      u = __shfl_xor_sync(0xffffffff, u, 1);
    }
  }
  unsigned all = 0;
#pragma unroll
  for (int c = 0; c < Chains; ++c) all += __float_as_uint(fs[c]) + us[c] + __double2hiint(ds[c]) + (qs[c] >> 32);
  y[t] = all;
}
