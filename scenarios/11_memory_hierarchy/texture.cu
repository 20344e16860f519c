// A texture is read by its coordinates.
__global__ void chase(
    cudaTextureObject_t next,
    float* out, int hops) {
  float at = 0;
  #pragma unroll 64
  for (int h = 0; h < hops; ++h)
    at = tex2D<float>(next, at, 0);
  out[threadIdx.x] = at;
}
