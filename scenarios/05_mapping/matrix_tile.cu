#include <cuda_tile.h>
namespace ct = cuda::tiles;

// A matrix, cut into tiles of 16 x 16.
template <typename T>
__tile__ auto cut(T* data, int h, int w) {
  ct::tensor_span m{data, ct::extents{h, w}};
  return ct::partition_view{
      m, ct::shape<16, 16>{}};
}

__tile_global__ void add(const float* a,
    const float* b, float* c, int w, int h) {
  auto x = ct::bid().x, y = ct::bid().y;
  auto p = cut(a, h, w).load_masked(y, x);
  auto q = cut(b, h, w).load_masked(y, x);
  cut(c, h, w).store_masked(p + q, y, x);
}
