#include <cuda_tile.h>
namespace ct = cuda::tiles;
int blocks = 1;
__tile_global__ void axpy(float a, const float* x, float* y, int n) {
  if (ct::bid().x != 0) return;
  for (int first = 0; first < n; first += 128) {
    auto i = first + ct::iota<ct::tile<int, ct::shape<128>>>();
    ct::store_masked(y + i, a * ct::load_masked(x + i, i < n) + ct::load_masked(y + i, i < n), i < n);
  }
}
