template <typename T>
__global__ void predators(float2* state, int steps) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  T x = state[i].x, y = state[i].y, h = T(1) / 64;
  for (int k = 0; k < steps; ++k) {
    T dx = x * (1 - y), dy = y * (x - 1), mx = x + h / 2 * dx, my = y + h / 2 * dy;
    x += h * mx * (1 - my);
    y += h * my * (mx - 1);
  }
  state[i] = make_float2(x, y);
}
