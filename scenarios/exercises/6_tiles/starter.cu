// With threads, y = a * x + y was:
//
//   if (i < n) y[i] = a * x[i] + y[i];
//
// Here one block does 128 elements at
// once, and i is a tile of 128 indices.
// Finish it with these two, where p is
// a tile of pointers such as x + i:
//
//   ct::load_masked(p, mask)
//   ct::store_masked(p, values, mask)
#include <cuda_tile.h>
namespace ct = cuda::tiles;
using Indices = ct::tile<int, ct::shape<128>>;

__tile_global__ void axpy(float a,
    const float* x, float* y, int n) {
  int first = 128 * ct::bid().x;
  auto i = first + ct::iota<Indices>();
  auto xs = ct::load_masked(x + i, i < n);
  ct::store_masked(y + i, xs, i < n);
}
