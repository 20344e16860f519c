// out = mask ? x : fill on a tensor of up to four axes, where the mask repeats along axes of stride 0
template <class Index>
__global__ void any_rank(const float* x, const unsigned char* mask, const long long* layout, float* out, int rank) {
  Index i = Index(blockIdx.x) * blockDim.x + threadIdx.x, rest = i, at = 0;
  for (int axis = rank - 1; axis >= 0; --axis) {
    Index size = layout[2 * axis], stride = layout[2 * axis + 1];
    at += rest % size * stride;
    rest /= size;
  }
  out[i] = mask[at] ? x[i] : -1e9f;
}

__global__ void by_grid(const float4* x, const uchar4* mask, const long long* layout, float4* out) {
  long long row = blockIdx.x * blockDim.y + threadIdx.y;
  long long at = blockIdx.z * layout[1] + blockIdx.y * layout[3] + row * layout[5];
  long long i = ((blockIdx.z * layout[2] + blockIdx.y) * layout[4] + row) * blockDim.x + threadIdx.x;
  uchar4 m = mask[at / 4 + threadIdx.x];
  float4 v = x[i];
  out[i] = make_float4(m.x ? v.x : -1e9f, m.y ? v.y : -1e9f, m.z ? v.z : -1e9f, m.w ? v.w : -1e9f);
}
