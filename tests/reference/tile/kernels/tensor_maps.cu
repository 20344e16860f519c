// Matmuls for which the tile compiler uses wgmma and TMA, with tensor maps that depend on the arguments in several ways.
#include <cuda_tile.h>
#include <cuda_fp16.h>
#include <cuda_bf16.h>
namespace ct = cuda::tiles;

extern "C" __tile_global__ void big(const __half* a, const __half* b, float* c, int m, int n, int k) {
  a = ct::assume_aligned<16>(a); b = ct::assume_aligned<16>(b); c = ct::assume_aligned<16>(c);
  n = ct::assume_divisible<8>(n); k = ct::assume_divisible<8>(k);
  auto pa = ct::partition_view{ct::tensor_span{a, ct::extents{m, k}}, ct::shape<128,64>{}};
  auto pb = ct::partition_view{ct::tensor_span{b, ct::extents{k, n}}, ct::shape<64,128>{}};
  auto pc = ct::partition_view{ct::tensor_span{c, ct::extents{m, n}}, ct::shape<128,128>{}};
  auto me = ct::bid();
  auto total = ct::zeros<ct::tile<float, ct::shape<128,128>>>();
  for (int step : ct::irange(0, (k + 63) / 64)) total = ct::mma(pa.load_masked(me.x, step), pb.load_masked(step, me.y), total);
  pc.store_masked(total, me.x, me.y);
}

extern "C" __tile_global__ void batched(const __half* a, const __half* b, float* c, long long batches, int m, short halves, int k) {
  a = ct::assume_aligned<16>(a + 64); b = ct::assume_aligned<16>(b); c = ct::assume_aligned<16>(c);
  int n = ct::assume_divisible<8>(halves * 2); k = ct::assume_divisible<8>(k); m = m > 3 ? m / 3 : m % 7;
  int z = batches;
  auto pa = ct::partition_view{ct::tensor_span{a, ct::extents{z, m, k}}, ct::shape<1,64,32>{}};
  auto pb = ct::partition_view{ct::tensor_span{b, ct::extents{z, k, n}}, ct::shape<1,32,64>{}};
  auto pc = ct::partition_view{ct::tensor_span{c, ct::extents{z, m, n}}, ct::shape<1,64,64>{}};
  auto me = ct::bid();
  auto total = ct::zeros<ct::tile<float, ct::shape<1,64,64>>>();
  for (int step : ct::irange(0, (k + 31) / 32)) total = ct::mma(pa.load_masked(me.z, me.x, step), pb.load_masked(me.z, step, me.y), total);
  pc.store_masked(total, me.z, me.x, me.y);
}

extern "C" __tile_global__ void fixed(const __half* a, const __half* b, float* c) {
  a = ct::assume_aligned<16>(a); b = ct::assume_aligned<16>(b); c = ct::assume_aligned<16>(c);
  using S = ct::shape<64,64>;
  auto pa = ct::partition_view{ct::tensor_span{a, ct::extents<int,128,128>{}}, S{}};
  auto pb = ct::partition_view{ct::tensor_span{b, ct::extents<int,128,128>{}}, S{}};
  auto pc = ct::partition_view{ct::tensor_span{c, ct::extents<int,128,128>{}}, S{}};
  auto me = ct::bid();
  auto total = ct::zeros<ct::tile<float, S>>();
  for (int step : ct::irange(0, 2)) total = ct::mma(pa.load(me.x, step), pb.load(step, me.y), total);
  pc.store(total, me.x, me.y);
}

extern "C" __tile_global__ void moving(const __half* a, const __half* b, float* c, int n) {
  auto me = ct::bid(); n = ct::assume_divisible<8>(n);
  a = ct::assume_aligned<16>(a + me.z * n * n); b = ct::assume_aligned<16>(b); c = ct::assume_aligned<16>(c + me.z*n*n);
  using S = ct::shape<64,64>;
  auto pa = ct::partition_view{ct::tensor_span{a, ct::extents{n,n}}, S{}};
  auto pb = ct::partition_view{ct::tensor_span{b, ct::extents{n,n}}, S{}};
  auto pc = ct::partition_view{ct::tensor_span{c, ct::extents{n,n}}, S{}};
  auto total = ct::zeros<ct::tile<float, S>>();
  for (int step : ct::irange(0, n/64)) total = ct::mma(pa.load(me.x, step), pb.load(step, me.y), total);
  pc.store(total, me.x, me.y);
}
