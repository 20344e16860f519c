// Windows of 2 by 2; winner says which of the four was the largest.
__global__ void each_input(const float* dy, const unsigned char* winner, float* dx, int side, int planes) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int n = 2 * side;
  if (i >= planes * n * n) return;
  int x = i % n, y = i / n % n, plane = i / (n * n), window = (plane * side + y / 2) * side + x / 2;
  dx[i] = winner[window] == y % 2 * 2 + x % 2 ? dy[window] : 0;
}

__global__ void each_window(const float* dy, const unsigned char* winner, float2* dx, int side) {
  int x = threadIdx.x, y = blockIdx.y * side + blockIdx.x * blockDim.y + threadIdx.y, w = winner[y * side + x];
  float g = dy[y * side + x];
  dx[2 * y * side + x] = make_float2(w == 0 ? g : 0, w == 1 ? g : 0);
  dx[(2 * y + 1) * side + x] = make_float2(w == 2 ? g : 0, w == 3 ? g : 0);
}
