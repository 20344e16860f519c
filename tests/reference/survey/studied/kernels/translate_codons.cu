__constant__ char amino[65] = "KNKNTTTTRSRSIIMIQHQHPPPPRRRRLLLLEDEDAAAAGGGGVVVV*Y*YSSSS*CWCLFLF";

__device__ int base_number(char c) {
  switch (c) {
    case 'A': return 0;
    case 'C': return 1;
    case 'G': return 2;
    case 'T': return 3;
    default: return -1;
  }
}

__global__ void constant_table(const char* dna, char* protein, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  int codon = 0;
  for (int k = 0; k < 3; k++) {
    int base = base_number(dna[3 * i + k]);
    if (base < 0) {
      protein[i] = 'X';
      return;
    }
    codon = codon * 4 + base;
  }
  protein[i] = amino[codon];
}

__global__ void shared_table(const unsigned* dna, unsigned* protein, int n) {
  __shared__ unsigned char table[64];
  if (threadIdx.x < 64) table[threadIdx.x] = amino[threadIdx.x];
  __syncthreads();
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n / 4) return;
  unsigned bases = 0, out = 0;
  for (int k = 0; k < 3; ++k) {
    unsigned word = dna[3 * i + k], codes = (word >> 1 ^ word >> 2) & 0x03030303;
    bases = bases << 8 | codes * 0x40100401 >> 24;
  }
  for (int k = 0; k < 4; ++k) out |= table[bases >> (18 - 6 * k) & 63] << 8 * k;
  protein[i] = out;
}
