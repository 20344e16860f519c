#include <cuda_fp16.h>
#include <cuda_tile.h>
namespace ct = cuda::tiles;
using Square = ct::shape<32, 32>;

template <typename T>
__tile__ auto cut(T* data, int n) {
  if constexpr (ALIGNED) {
    data = ct::assume_aligned<16>(data);
    n = ct::assume_divisible<8>(n);
  }
  ct::tensor_span m{data, ct::extents{n, n}};
  return ct::partition_view{m, Square{}};
}

template <typename T>
__tile_global__ void multiply(const T* a,
    const T* b, float* c, int n) {
  auto x = ct::bid().x, y = ct::bid().y;
  auto sum =
      ct::zeros<ct::tile<float, Square>>();
  for (int t : ct::irange(0, n / 32)) {
    auto p = cut(a, n).load(y, t);
    auto q = cut(b, n).load(t, x);
    sum = ct::mma(p, q, sum);
  }
  cut(c, n).store(sum, y, x);
}
