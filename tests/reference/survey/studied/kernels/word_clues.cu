// The clue that each five-letter guess gets for each secret: right place, wrong place or absent, in base 3.
__global__ void letter_counts(const char* words, unsigned char* clues, int n) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= n || y >= n) return;
  const char *guess = words + 5 * x, *secret = words + 5 * y;
  int spare[26] = {0}, clue = 0;
  for (int k = 0; k < 5; k++)
    if (guess[k] != secret[k]) spare[secret[k] - 'a']++;
  for (int k = 0; k < 5; k++) {
    clue *= 3;
    if (guess[k] == secret[k]) {
      clue += 2;
    } else if (spare[guess[k] - 'a'] > 0) {
      spare[guess[k] - 'a']--;
      clue += 1;
    }
  }
  clues[x * n + y] = clue;
}

__global__ void position_masks(const char* __restrict__ words, unsigned char* clues, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  int guess[5], secret[5], open = 0, clue = 0;
  for (int k = 0; k < 5; ++k) {
    guess[k] = words[5 * blockIdx.y + k], secret[k] = words[5 * i + k];
    open |= (guess[k] != secret[k]) << k;
  }
  for (int k = 0; k < 5; ++k) {
    int places = 0;
    for (int j = 0; j < 5; ++j) places |= (guess[k] == secret[j]) << j;
    places = guess[k] == secret[k] ? 0 : places & open;
    open ^= places & -places;
    clue = 3 * clue + (guess[k] == secret[k] ? 2 : places != 0);
  }
  clues[blockIdx.y * n + i] = clue;
}
