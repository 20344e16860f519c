// Packs the multiples of 3 together.
__global__ void pack(const int* in,
    int* out) {
  int lane = threadIdx.x;
  int x = in[lane];
  bool keep = x % 3 == 0;
  unsigned votes = __ballot_sync(~0u, keep);
  unsigned before = (1u << lane) - 1;
  if (keep) out[__popc(votes & before)] = x;
}
