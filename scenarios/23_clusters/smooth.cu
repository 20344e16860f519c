#include <cooperative_groups.h>
using namespace cooperative_groups;

// Adds to each value those at the same
// place in the blocks on either side.
__global__ void __cluster_dims__(4)
smooth(const int* in, int* out) {
  __shared__ int own[128];
  cluster_group cluster = this_cluster();
  int size = cluster.num_blocks();
  int rank = cluster.block_rank();
  int t = threadIdx.x;
  own[t] = in[blockIdx.x * 128 + t];
  cluster.sync();  // all are filled
  int* left = cluster.map_shared_rank(
      own, (rank + size - 1) % size);
  int* right = cluster.map_shared_rank(
      own, (rank + 1) % size);
  int sum = left[t] + own[t] + right[t];
  out[blockIdx.x * 128 + t] = sum;
#if STAY
  cluster.sync();  // all have read
#endif
}
