// The smallest colour that none of a vertex's neighbours has.
__global__ void try_each(const int* start, const int* edges, const int* colour, int* proposal, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  for (int c = 0; c < 32; c++) {
    bool taken = false;
    for (int e = start[i]; e < start[i + 1]; e++)
      if (colour[edges[e]] == c) {
        taken = true;
        break;
      }
    if (!taken) {
      proposal[i] = c;
      return;
    }
  }
}

__global__ void flag_array(const int* start, const int* edges, const int* colour, int* proposal, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  bool taken[32] = {false};
  for (int e = start[i]; e < start[i + 1]; e++) taken[colour[edges[e]]] = true;
  int c = 0;
  while (c < 31 && taken[c]) c++;
  proposal[i] = c;
}

__global__ void four_lanes(const int* start, const int* edges, const int* colour, int* proposal, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int v = i / 4;
  unsigned taken = 0;
  if (v < n)
    for (int e = start[v] + i % 4; e < start[v + 1]; e += 4) taken |= 1u << colour[edges[e]];
  taken |= __shfl_xor_sync(~0u, taken, 1);
  taken |= __shfl_xor_sync(~0u, taken, 2);
  if (v < n && i % 4 == 0) proposal[v] = __ffs(~taken) - 1;
}
