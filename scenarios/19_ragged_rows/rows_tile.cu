#include <cuda_tile.h>
namespace ct = cuda::tiles;
using Ints = ct::tile<int, ct::shape<64>>;
using Axis = ct::integral_constant<0>;

__tile_global__ void normalise(
    const int* offsets,
    const float* in, float* out) {
  int first = offsets[ct::bid().x];
  int end = offsets[ct::bid().x + 1];
  float sum = 0;
  for (int at : ct::irange(first, end, 64)) {
    auto i = at + ct::iota<Ints>();
    auto x =
      ct::load_masked(in + i, i < end, 0.f);
    sum += float(ct::sum(x, Axis{}));
  }
  for (int at : ct::irange(first, end, 64)) {
    auto i = at + ct::iota<Ints>();
    auto ok = i < end;
    auto x = ct::load_masked(in + i, ok);
    ct::store_masked(out + i, x / sum, ok);
  }
}
