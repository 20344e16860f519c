template <typename T>
__global__ void walk(int* out, int steps) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  T state = i * 2654435761u + 1;
  int place = 0, furthest = 0;
  for (int k = 0; k < steps; ++k) {
    state = state * T(0x5851f42d4c957f2dull) + 12345;
    place += state >> (8 * sizeof(T) - 1) ? 1 : -1;
    furthest = max(furthest, abs(place));
  }
  out[i] = furthest;
}
