template <int Length>
__global__ void straight(float* y, int rounds) {
  float v[4] = {1, 2, 3, 4}, g = threadIdx.x;
#pragma unroll 1
  for (int r = 0; r < rounds; ++r) {
#pragma unroll
    for (int k = 0; k < Length; ++k) v[k % 4] = v[k % 4] * g + 1;
  }
  if (v[0] + v[1] + v[2] + v[3] == 77) y[0] = 1;
}
