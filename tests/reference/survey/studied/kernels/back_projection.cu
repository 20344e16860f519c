template <bool kBlends>
__global__ void gather(const float* rays, const float2* turn, float* image, int n, int angles) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  float sum = 0;
  for (int a = 0; a < angles; ++a) {
    float at = (x * turn[a].x + y * turn[a].y) / 32;
    const float* ray = rays + a * 2 * n + int(at);
    sum += kBlends ? ray[0] + (at - int(at)) * (ray[1] - ray[0]) : ray[0];
  }
  image[y * n + x] = sum;
}
