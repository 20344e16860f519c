__global__ void stops_early(const unsigned char* text, const unsigned char* word, unsigned char* found, int length) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int k = 0;
  while (k < length && text[i + k] == word[k]) ++k;
  found[i] = k == length;
}

__global__ void reads_all(const unsigned char* text, const unsigned char* word, unsigned char* found, int length) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  bool same = true;
  for (int k = 0; k < length; ++k) same &= text[i + k] == word[k];
  found[i] = same;
}
