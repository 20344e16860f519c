#include <cuda_tile.h>
namespace ct = cuda::tiles;

// An array of n elements, cut into tiles of 64.
template <typename T>
__tile__ auto tiles_of(T* data, int n) {
  ct::tensor_span array{data, ct::extents{n}};
  return ct::partition_view{array, ct::shape<64>{}};
}

__tile_global__ void add(const float* a,
    const float* b, float* c, int n) {
  auto t = ct::bid().x;
  auto x = tiles_of(a, n).load_masked(t);
  auto y = tiles_of(b, n).load_masked(t);
  tiles_of(c, n).store_masked(x + y, t);
}
