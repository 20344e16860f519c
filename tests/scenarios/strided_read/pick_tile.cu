#include <cuda_tile.h>
namespace ct = cuda::tiles;
using Indices = ct::tile<int, ct::shape<64>>;

__tile_global__ void pick(const float* in,
    float* out, int n, int stride) {
  int first = 64 * ct::bid().x;
  auto i = first + ct::iota<Indices>();
  auto from = in + i * stride;
  auto x = ct::load_masked(from, i < n);
  ct::store_masked(out + i, 2 * x, i < n);
}
