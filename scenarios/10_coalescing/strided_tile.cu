#include <cuda_tile.h>
namespace ct = cuda::tiles;
using Ints = ct::tile<int, ct::shape<256>>;

__tile_global__ void pick(const float* in,
    float* out, int stride, int offset) {
  int first = 256 * ct::bid().x;
  auto i = first + ct::iota<Ints>();
  auto from = in + (i * stride + offset);
  auto x = ct::load(from);
  ct::store(out + i, 2 * x);
}
