// The lanes of one warp queue for a lock.
__global__ void count(int* lock,
    volatile int* total) {
  while (atomicCAS(lock, 0, 1) != 0) {
    // Another lane holds it.
  }
  __threadfence();
  *total = *total + 1;
  __threadfence();
  atomicExch(lock, 0);
}
