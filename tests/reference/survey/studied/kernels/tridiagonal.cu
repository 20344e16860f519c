// Each thread solves a system of its own. `step` and `apart` say how the systems lie in memory.
__global__ void solve(const float* diagonal, float* right, float* scratch, int n, int step, int apart) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  diagonal += i * apart, right += i * apart, scratch += i * apart;
  float c = 0, d = 0;
  for (int k = 0; k < n; ++k) {
    float m = 1 / (diagonal[k * step] - c);
    scratch[k * step] = c = m;
    right[k * step] = d = (right[k * step] - d) * m;
  }
  for (int k = n - 2; k >= 0; --k) right[k * step] = d = right[k * step] - scratch[k * step] * d;
}
