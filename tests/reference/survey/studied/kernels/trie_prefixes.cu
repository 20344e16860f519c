// The length of the longest prefix of each word that is in a trie; child 0 means none.
__global__ void byte_by_byte(const char* words, const int* child, int* matched, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  int node = 0;
  matched[i] = 0;
  for (int k = 0; k < 8; k++) {
    char c = words[i * 8 + k];
    if (c >= 'A' && c <= 'Z') c += 32;
    if (c < 'a' || c > 'z') return;
    node = child[node * 26 + c - 'a'];
    if (node == 0) return;
    matched[i]++;
  }
}

__global__ void whole_word(const unsigned long long* words, const unsigned short* __restrict__ child, int* matched,
                           int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
    unsigned long long word = words[i];
    int node = 0, k = 0;
    for (; k < 8; ++k, word >>= 8) {
      unsigned letter = ((unsigned)word & 255 | 32) - 'a';
      if (letter >= 26 || (node = child[node * 26 + letter]) == 0) break;
    }
    matched[i] = k;
  }
}
