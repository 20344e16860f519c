__global__ void each_offers(const int2* points, int* box) {
  int2 p = points[blockIdx.x * blockDim.x + threadIdx.x];
  atomicMin(&box[0], p.x);
  atomicMax(&box[1], p.x);
  atomicMin(&box[2], p.y);
  atomicMax(&box[3], p.y);
}

__global__ void thread_takes_many(const int2* points, int* box) {
  int4 own = make_int4(1 << 30, 0, 1 << 30, 0);
  for (int k = 0; k < 16; ++k) {
    int2 p = points[(blockIdx.x * 16 + k) * blockDim.x + threadIdx.x];
    own = make_int4(min(own.x, p.x), max(own.y, p.x), min(own.z, p.y), max(own.w, p.y));
  }
  atomicMin(&box[0], own.x);
  atomicMax(&box[1], own.y);
  atomicMin(&box[2], own.z);
  atomicMax(&box[3], own.w);
}
