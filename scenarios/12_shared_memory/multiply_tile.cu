#include <cuda_tile.h>
namespace ct = cuda::tiles;
using Square = ct::shape<16, 16>;

template <typename T>
__tile__ auto cut(T* data, int n) {
  ct::tensor_span m{data, ct::extents{n, n}};
  return ct::partition_view{m, Square{}};
}

__tile_global__ void multiply(const float* a,
    const float* b, float* c, int n) {
  auto x = ct::bid().x, y = ct::bid().y;
  auto sum =
      ct::zeros<ct::tile<float, Square>>();
  for (int t : ct::irange(0, n / 16)) {
    auto p = cut(a, n).load(y, t);
    auto q = cut(b, n).load(t, x);
    sum = ct::mma(p, q, sum);
  }
  cut(c, n).store(sum, y, x);
}
