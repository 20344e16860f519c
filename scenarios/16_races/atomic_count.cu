// The memory system does the add, and lets
// nothing in between.
__global__ void count(int* total) {
  atomicAdd(total, 1);
}
