// One sampler step with classifier-free guidance, in bfloat16
#include <cuda_bf16.h>
using bf16 = __nv_bfloat16;
using bf162 = __nv_bfloat162;
struct __align__(16) Eight { bf162 v[4]; };

__device__ bf162 advance(bf162 x, bf162 plain, bf162 guided, float strength, float step) {
  bf162 noise = __hfma2(__float2bfloat162_rn(strength), __hsub2(guided, plain), plain);
  return __hfma2(__float2bfloat162_rn(-step), noise, x);
}

__global__ void singles(bf16* x, const bf16* plain, const bf16* guided, int n, float strength, float step) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
    float p = __bfloat162float(plain[i]), noise = p + strength * (__bfloat162float(guided[i]) - p);
    x[i] = __float2bfloat16(__bfloat162float(x[i]) - step * noise);
  }
}

__global__ void pairs(bf162* x, const bf162* plain, const bf162* guided, int n, float strength, float step) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n / 2) x[i] = advance(x[i], plain[i], guided[i], strength, step);
}

__global__ void eights(Eight* x, const Eight* plain, const Eight* guided, int n, float strength, float step) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n / 8) return;
  Eight own = x[i], p = plain[i], g = guided[i];
  for (int k = 0; k < 4; ++k) own.v[k] = advance(own.v[k], p.v[k], g.v[k], strength, step);
  x[i] = own;
}
