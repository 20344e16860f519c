// Even and odd elements are stirred in
// different ways. A block has 64 threads.
//
// The result is right, but every warp
// runs both loops. Keep the result, and
// change which thread takes which
// element, so that no warp splits.
__global__ void stir(unsigned* data,
    int rounds) {
  int i = blockIdx.x * 64 + threadIdx.x;
  unsigned x = data[i];
  if (i % 2 == 0) {
    for (int r = 0; r < rounds; ++r)
      x = (x ^ x >> 9) * 13 + 5;
  } else {
    for (int r = 0; r < rounds; ++r)
      x = (x ^ x << 3) * 29 + 7;
  }
  data[i] = x;
}
