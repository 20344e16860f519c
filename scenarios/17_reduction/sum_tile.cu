#include <cuda_tile.h>
namespace ct = cuda::tiles;
using Ints = ct::tile<int, ct::shape<256>>;
using Axis = ct::integral_constant<0>;

__tile_global__ void sum(const float* in,
    float* total) {
  int first = 256 * ct::bid().x;
  auto i = first + ct::iota<Ints>();
  auto x = ct::load(in + i);
  auto part = ct::sum(x, Axis{});
  ct::atomic_add(total, float(part),
      ct::memory_order_relaxed_t{});
}
