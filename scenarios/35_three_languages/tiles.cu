#include <cuda_tile.h>
namespace ct = cuda::tiles;

// A block adds up one row, as a tile.
__tile_global__ void row_sums(
    const float* rows, float* sums, int n) {
  ct::partition_view in{
      ct::tensor_span{rows, ct::extents{n, 256}},
      ct::shape<1, 256>{}};
  ct::partition_view out{
      ct::tensor_span{sums, ct::extents{n, 1}},
      ct::shape<1, 1>{}};
  auto row = in.load(ct::bid().x, 0);
  out.store(ct::sum<1>(row), ct::bid().x, 0);
}
