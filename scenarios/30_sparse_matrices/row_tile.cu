#include <cuda_tile.h>
namespace ct = cuda::tiles;
using Ints = ct::tile<int, ct::shape<32>>;
using Axis = ct::integral_constant<0>;

__tile_global__ void multiply(
    const int* starts, const int* columns,
    const float* values,
    const float* x, float* y) {
  int row = ct::bid().x;
  int first = starts[row];
  int end = starts[row + 1];
  float sum = 0;
  for (int at : ct::irange(first, end, 32)) {
    auto k = at + ct::iota<Ints>();
    auto ok = k < end;
    auto a = load_masked(values + k, ok, 0.f);
    auto j = load_masked(columns + k, ok, 0);
    auto b = load_masked(x + j, ok, 0.f);
    sum += float(ct::sum(a * b, Axis{}));
  }
  y[row] = sum;
}
