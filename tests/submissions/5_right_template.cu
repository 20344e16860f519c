constexpr int kSide = 32;
template <int Side>
__global__ void transpose(const float* in, float* out, int n) {
  __shared__ float tile[Side][Side + 1];
  int tx = threadIdx.x, ty = threadIdx.y, x = blockIdx.x * Side, y = blockIdx.y * Side;
  if (x + tx < n && y + ty < n) tile[ty][tx] = in[(y + ty) * n + x + tx];
  __syncthreads();
  if (y + tx < n && x + ty < n) out[(x + ty) * n + y + tx] = tile[tx][ty];
}
int main() { transpose<kSide><<<1, dim3(kSide, kSide)>>>(nullptr, nullptr, 0); }
