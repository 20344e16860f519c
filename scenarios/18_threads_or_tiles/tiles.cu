#include <cuda_tile.h>
namespace ct = cuda::tiles;

template <typename T>
__tile__ auto cut(T* data, int n) {
  ct::tensor_span all{data, ct::extents{n}};
  return ct::partition_view{
      all, ct::shape<TILE>{}};
}

// Written for one block, and one tile.
__tile_global__ void add(const float* a,
    const float* b, float* c, int n) {
  auto t = ct::bid().x;
  auto x = cut(a, n).load_masked(t);
  auto y = cut(b, n).load_masked(t);
  cut(c, n).store_masked(x + y, t);
}
