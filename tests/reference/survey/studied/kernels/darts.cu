template <typename T>
__global__ void darts(int* y, int throws) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  T seed = i * 2654435761u + 1;
  int hits = 0;
  for (int k = 0; k < throws; ++k) {
    seed = seed * T(6364136223846793005ull) + 1;
    float a = unsigned(seed >> (8 * sizeof(T) - 24)) / 16777216.0f;
    seed = seed * T(6364136223846793005ull) + 1;
    float b = unsigned(seed >> (8 * sizeof(T) - 24)) / 16777216.0f;
    hits += a * a + b * b < 1;
  }
  y[i] = hits;
}
