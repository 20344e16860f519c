// Shifts each letter of a text along the alphabet by the matching letter of a repeated keyword.
__global__ void branching(char* text, const char* keyword, int length, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  int shift = keyword[i % length] - 'a';
  if (text[i] >= 'a' && text[i] <= 'z') text[i] = 'a' + (text[i] - 'a' + shift) % 26;
  else if (text[i] >= 'A' && text[i] <= 'Z') text[i] = 'A' + (text[i] - 'A' + shift) % 26;
}

__device__ char shifted(char c, int shift) {
  unsigned place = (c | 32) - 'a';
  return place < 26 ? c + shift - (place + shift >= 26 ? 26 : 0) : c;
}

__global__ void fours(char4* text, const char* keyword, int length, int n) {
  __shared__ int shifts[64];
  if (threadIdx.x < length + 3) shifts[threadIdx.x] = keyword[threadIdx.x % length] - 'a';
  __syncthreads();
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
    const int* s = shifts + 4 * i % length;
    char4 v = text[i];
    text[i] = make_char4(shifted(v.x, s[0]), shifted(v.y, s[1]), shifted(v.z, s[2]), shifted(v.w, s[3]));
  }
}
