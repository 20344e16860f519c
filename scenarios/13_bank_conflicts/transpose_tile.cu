#include <cuda_tile.h>
namespace ct = cuda::tiles;
using Square = ct::shape<32, 32>;

template <typename T>
__tile__ auto cut(T* data, int n) {
  ct::tensor_span m{data, ct::extents{n, n}};
  return ct::partition_view{m, Square{}};
}

__tile_global__ void transpose(
    const float* in, float* out, int n) {
  auto x = ct::bid().x, y = ct::bid().y;
  auto piece = cut(in, n).load(y, x);
  auto turned = ct::transpose(piece);
  cut(out, n).store(turned, x, y);
}
