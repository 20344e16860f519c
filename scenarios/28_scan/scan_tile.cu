#include <cuda_tile.h>
namespace ct = cuda::tiles;
using Ints = ct::tile<int, ct::shape<SIZE>>;
using Axis = ct::integral_constant<0>;

__tile_global__ void scan(const float* in,
    float* out) {
  int first = SIZE * ct::bid().x;
  auto i = first + ct::iota<Ints>();
  auto x = ct::load(in + i);
  auto sums = ct::partial_sum(x, Axis{});
  ct::store(out + i, sums);
}
