// Each sample walks down every tree, eight levels deep.
__device__ int leaf_of(const float* sample, int step, const int* feature, const float* limit) {
  int node = 1;
  while (node < 256) node = 2 * node + (sample[feature[node] * step] > limit[node]);
  return node;
}

__global__ void samples_in_rows(const float* x, const int* feature, const float* limit, int* votes, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int sum = 0;
  for (int tree = 0; tree < 6; ++tree) sum += leaf_of(x + i * 12, 1, feature + tree * 256, limit + tree * 256) % 2;
  votes[i] = sum;
}

__global__ void samples_in_columns(const float* x, const int* feature, const float* limit, int* votes, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int sum = 0;
  for (int tree = 0; tree < 6; ++tree) sum += leaf_of(x + i, n, feature + tree * 256, limit + tree * 256) % 2;
  votes[i] = sum;
}
