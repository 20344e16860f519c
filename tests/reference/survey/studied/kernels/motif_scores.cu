// Scores each window of a protein against a table of weights by position and residue.
__global__ void direct(const unsigned char* residues, const float* weights, float* scores, int width, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  float score = 0;
  for (int k = 0; k < width; ++k) score += weights[k * 20 + residues[i + k]];
  scores[i] = score;
}

__global__ void staged(const unsigned char* residues, const float* weights, float* scores, int width, int n) {
  __shared__ float table[32 * 20];
  __shared__ unsigned char piece[512 + 32];
  int first = blockIdx.x * 512, t = threadIdx.x;
  for (int k = t; k < width * 20; k += 512) table[k] = weights[k];
  for (int k = t; k < 512 + width && first + k < n + width; k += 512) piece[k] = residues[first + k];
  __syncthreads();
  if (first + t >= n) return;
  float score = 0;
  for (int k = 0; k < width; ++k) score += table[k * 20 + piece[t + k]];
  scores[first + t] = score;
}
