__global__ void linear(const int* table, const int* keys, int* found, int size) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int key = keys[i], at = key * 2654435761u % size;
  while (table[at] != 0 && table[at] != key) at = (at + 1) % size;
  found[i] = at;
}

__global__ void quadratic(const int* table, const int* keys, int* found, int size) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int key = keys[i], at = key * 2654435761u % size;
  for (int step = 1; table[at] != 0 && table[at] != key; ++step) at = (at + step) % size;
  found[i] = at;
}
