__global__ void one_list(const int* next, int* out, int hops, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int at = i;
  for (int k = 0; k < hops; ++k) at = next[at];
  out[i] = at;
}

__global__ void two_lists(const int* next, int* out, int hops, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int at = i, other = n - 1 - i;
  for (int k = 0; k < hops / 2; ++k) {
    at = next[at];
    other = next[other];
  }
  out[i] = at + other;
}
