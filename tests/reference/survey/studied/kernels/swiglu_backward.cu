#include <cuda_fp16.h>

__device__ void gradients(half gate, half value, half dy, half& d_gate, half& d_value) {
  float g = __half2float(gate), d = __half2float(dy), s = 1 / (1 + __expf(-g));
  d_gate = __float2half(d * __half2float(value) * s * (1 + g * (1 - s)));
  d_value = __float2half(d * g * s);
}

__global__ void singles(const half* gate, const half* value, const half* dy, half* d_gate, half* d_value, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) gradients(gate[i], value[i], dy[i], d_gate[i], d_value[i]);
}

struct alignas(16) Pack {
  half at[8];
};

__global__ void eights(const Pack* gate, const Pack* value, const Pack* dy, Pack* d_gate, Pack* d_value, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n / 8) return;
  Pack g = gate[i], v = value[i], d = dy[i], dg, dv;
#pragma unroll
  for (int k = 0; k < 8; ++k) gradients(g.at[k], v.at[k], d.at[k], dg.at[k], dv.at[k]);
  d_gate[i] = dg;
  d_value[i] = dv;
}
