// A name's first letter and up to three digits for the consonants that follow.
__device__ char sound_of(char c) {
  switch (c) {
    case 'b': case 'f': case 'p': case 'v': return '1';
    case 'c': case 'g': case 'j': case 'k': case 'q': case 's': case 'x': case 'z': return '2';
    case 'd': case 't': return '3';
    case 'l': return '4';
    case 'm': case 'n': return '5';
    case 'r': return '6';
    default: return '0';
  }
}

__global__ void switching(const char* names, const int* start, char* codes, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  int count = 1;
  codes[4 * i] = names[start[i]];
  for (int k = start[i] + 1; k < start[i + 1] && count < 4; k++) {
    char sound = sound_of(names[k]);
    if (sound != '0' && sound != sound_of(names[k - 1])) codes[4 * i + count++] = sound;
  }
  while (count < 4) codes[4 * i + count++] = '0';
}

__global__ void from_table(const char* __restrict__ names, const int* start, unsigned* codes, int n) {
  __shared__ char sounds[26];
  if (threadIdx.x < 26) sounds[threadIdx.x] = sound_of('a' + threadIdx.x) - '0';
  __syncthreads();
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
    int k = start[i], end = start[i + 1], shift = 8, before = sounds[names[k] - 'a'];
    unsigned code = 0x30303000 | names[k];
    while (++k < end && shift < 32) {
      int sound = sounds[names[k] - 'a'];
      if (sound && sound != before) code |= sound << shift, shift += 8;
      before = sound;
    }
    codes[i] = code;
  }
}
