// A mask does the work of the guard.
#include <cuda_tile.h>
namespace ct = cuda::tiles;
using Indices = ct::tile<int, ct::shape<128>>;

__tile_global__ void axpy(float a,
    const float* x, float* y, int n) {
  int first = 128 * ct::bid().x;
  auto i = first + ct::iota<Indices>();
  auto xs = ct::load_masked(x + i, i < n);
  auto ys = ct::load_masked(y + i, i < n);
  ct::store_masked(y + i, a * xs + ys, i < n);
}
