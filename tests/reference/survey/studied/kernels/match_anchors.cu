// For each anchor box, the labelled box that it overlaps most
struct Box { float left, top, right, bottom; int label; };
struct Match { float overlap; int label; };

__device__ float area(const Box& b) { return (b.right - b.left) * (b.bottom - b.top); }

__device__ float common(const Box& a, const Box& b) {
  float width = fminf(a.right, b.right) - fmaxf(a.left, b.left);
  float height = fminf(a.bottom, b.bottom) - fmaxf(a.top, b.top);
  return fmaxf(width, 0) * fmaxf(height, 0);
}

__global__ void direct(const Box* anchors, const Box* truth, Match* matches, int n, int boxes) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  Match best = {0, -1};
  for (int j = 0; j < boxes; ++j) {
    float both = common(anchors[i], truth[j]), overlap = both / (area(anchors[i]) + area(truth[j]) - both);
    if (overlap > best.overlap) best = {overlap, truth[j].label};
  }
  matches[i] = best;
}

__global__ void staged(const Box* anchors, const Box* truth, Match* matches, int n, int boxes) {
  __shared__ Box near[64];
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (threadIdx.x < boxes) near[threadIdx.x] = truth[threadIdx.x];
  __syncthreads();
  if (i >= n) return;
  Box own = anchors[i];
  Match best = {0, -1};
  for (int j = 0; j < boxes; ++j) {
    float both = common(own, near[j]);
    if (both == 0) continue;
    float overlap = __fdividef(both, area(own) + area(near[j]) - both);
    if (overlap > best.overlap) best = {overlap, near[j].label};
  }
  matches[i] = best;
}
