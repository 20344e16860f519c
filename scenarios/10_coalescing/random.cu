// Doubles elements from all over the array.
__global__ void pick(const float* in,
    float* out, unsigned n) {
  int i = blockIdx.x * 256 + threadIdx.x;
  unsigned hash = i * 2654435761u;
  hash = (hash ^ hash >> 15) * 2246822519u;
  float x = in[(hash ^ hash >> 13) % n];
  out[i] = 2 * x;
}
