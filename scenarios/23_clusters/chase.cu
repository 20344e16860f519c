#include <cooperative_groups.h>
using namespace cooperative_groups;

// Each load says where the next one is.
__global__ void __cluster_dims__(2)
chase(int* table, int* out, int hops) {
  __shared__ int own[32];
  cluster_group cluster = this_cluster();
  own[threadIdx.x] = table[threadIdx.x];
  cluster.sync();
  int* other =
      cluster.map_shared_rank(own, 1);
  int at = threadIdx.x;
  if (cluster.block_rank() == 0) {
    for (int i = 0; i < hops; ++i) {
      if (WHERE == 0) at = own[at];
      if (WHERE == 1) at = other[at];
      if (WHERE == 2)  // past L1
        at = __ldcg(table + at);
    }
    out[threadIdx.x] = at;
  }
  cluster.sync();
}
