// Tile kernels beside a kernel of threads, and each kind of promise, kept and broken.
#include <cuda_tile.h>

#include "show.h"

namespace ct = cuda::tiles;
using namespace ct::literals;
using Row = ct::tile<int, ct::shape<8>>;
using Grid = ct::tile<int, ct::shape<2, 4>>;

__tile_global__ void scale(const int* in, int* out, int factor, int count) {
  auto from = ct::partition_view{ct::tensor_span{ct::assume_aligned(in, 16_ic), ct::extents{count}}, ct::shape{8_ic}};
  auto to = ct::partition_view{ct::tensor_span{out, ct::extents{count}}, ct::shape{8_ic}};
  to.store_masked(from.load_masked(ct::bid().x) * factor, ct::bid().x);
}

__global__ void add_one(int* data) { data[threadIdx.x] += 1; }

__tile_global__ void promise(int* data, int low, int step, int run) {
  const Row row = low + step * ct::iota<Row>();
  ct::store(data + ct::iota<Row>(), ct::assume_bounded<-4, 10>(row));
  ct::store(data + ct::iota<Row>(), ct::assume_divisible_strided<4, 4, 0>(row));
  ct::store(data + ct::iota<Grid>(), ct::assume_blocked(ct::iota<Grid>() / run, ct::shape{1_ic, 2_ic}));
}

int main(int, char** arguments) {
  int values[20], *in, *out;
  for (int i = 0; i < 20; ++i) values[i] = i;
  cudaMalloc(&in, sizeof(values));
  cudaMalloc(&out, sizeof(values));
  cudaMemcpy(in, values, sizeof(values), cudaMemcpyHostToDevice);
  const auto is = [&](const char* name) { return strcmp(arguments[1], name) == 0; };
  if (is("mixed")) {
    scale<<<3, 1>>>(in, out, 3, 20);
    add_one<<<1, 20>>>(out);
    promise<<<1, 1>>>(in, -4, 1, 2);
    cudaMemcpy(values, out, sizeof(values), cudaMemcpyDeviceToHost);
    show_values("out", values + 17, 3);
  }
  if (is("unaligned")) scale<<<1, 1>>>(in + 1, out, 3, 8);
  if (is("low")) promise<<<1, 1>>>(in, -8, 1, 2);
  if (is("high")) promise<<<1, 1>>>(in, 4, 1, 2);
  if (is("odd")) promise<<<1, 1>>>(in, 1, 1, 2);
  if (is("gaps")) promise<<<1, 1>>>(in, -4, 2, 2);
  if (is("unlike")) promise<<<1, 1>>>(in, 0, 1, 3);
  if (is("threads")) scale<<<1, 128>>>(in, out, 3, 8);
  cudaFree(in);
  cudaFree(out);
}
