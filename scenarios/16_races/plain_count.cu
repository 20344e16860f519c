// Wrong: a load, an add and a store, with
// room for other threads between them.
__global__ void count(int* total) {
  *total = *total + 1;
}
