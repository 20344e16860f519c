// Loops that ptxas unrolls, peels or turns round. Every kernel has the same parameters.

__global__ void strips(const int* in, int* out, int n) {
    __shared__ __align__(16) float left[512], right[512];
    const int t = threadIdx.x, group = t / 64, column = t % 64;
    float sums[8] = {};
#pragma unroll 1
    for (int round = 0; round < n; ++round) {
        left[t] = in[round * 1024 + t], right[t] = in[round * 1024 + 512 + t];
        __syncthreads();
        for (unsigned d = 0; d < 8; ++d) {
            const float r = right[d * 64 + column];
            for (unsigned i = 0; i < 8; ++i) sums[i] += left[(group * 8 + i) * 8 + d] * r;
        }
        __syncthreads();
    }
    for (int i = 0; i < 8; ++i) out[i * 512 + t] = sums[i];
}

__global__ void same_turns(const int* in, int* out, int n) {
    float sum = 0;
    for (int k = 0; k < n; ++k) sum += float(in[k * 64 + threadIdx.x]);
    out[threadIdx.x] = sum;
}

__global__ void own_turns(const int* in, int* out, int n) {
    int sum = 0;
    for (int k = 0, turns = in[threadIdx.x] % n; k < turns; ++k) sum += in[k * 64 + threadIdx.x];
    out[threadIdx.x] = sum;
}

__global__ void own_turns_in_shared(const int* in, int* out, int n) {
    __shared__ int cells[256];
    cells[threadIdx.x] = in[threadIdx.x];
    __syncthreads();
    int sum = 0;
    for (int k = 0; k < threadIdx.x % n; ++k) sum += cells[k];
    out[threadIdx.x] = sum;
}

__global__ void triangle(const int* in, int* out, int n) {
    int sum = 0;
    for (int row = 0; row < n; ++row)
        for (int k = 0; k <= row; ++k) sum += in[row * n + k] * in[threadIdx.x + k];
    out[threadIdx.x] = sum;
}

__global__ void no_memory(const int* in, int* out, int n) {
    unsigned x = in[threadIdx.x];
    for (int k = 0; k < n + threadIdx.x % 5; ++k) x = x * 1664525u + 1013904223u ^ x >> 7;
    out[threadIdx.x] = x;
}

__global__ void early_way_out(const int* in, int* out, int n) {
    int k = 0;
    for (; k < n; ++k) {
        if (in[k + threadIdx.x] % 23 == 0) break;
        if (k % 3 == 0) continue;
        out[256 + k * 256 + threadIdx.x] = k;
    }
    out[threadIdx.x] = k;
}

__global__ void store_now_and_then(const int* in, int* out, int n) {
    for (int k = 0; k < n; ++k) {
        if (in[k] % 4 == 0) out[k * 256 + threadIdx.x] = k;
    }
}

__global__ void one_thread_works(const int* in, int* out, int n) {
    __shared__ int total;
    if (threadIdx.x == 0) {
        int sum = 0;
        for (int k = 0; k < n; ++k) sum += in[k];
        total = sum;
    }
    __syncthreads();
    out[threadIdx.x] = total;
}

__global__ void one_thread_adds_up(const int* in, int* out, int n) {
    __shared__ float cells[256];
    cells[threadIdx.x] = in[threadIdx.x];
    __syncthreads();
    if (threadIdx.x == 0) {
        for (int k = 1; k < 256; ++k) cells[0] += cells[k];
    }
    __syncthreads();
    out[threadIdx.x] = cells[0] + n;
}

__global__ void striding(const int* in, int* out, int n) {
    for (int i = threadIdx.x; i < n * 100; i += blockDim.x) out[i] = in[i] + 1;
}
