// Branches that split a warp, and the places where its lanes meet again or never do.

__device__ __noinline__ int stirred(int x, int turns) {
    for (int k = 0; k < turns; ++k) x = x * 5 + (x >> 3);
    return x;
}

__global__ void calls(const int* in, int* out, int n) {
    int x = stirred(in[threadIdx.x], n);
    if (x % 3 == 0) x = stirred(x + 1, threadIdx.x % 7);
    out[threadIdx.x] = stirred(x, 2);
}

__global__ void many_ways(const int* in, int* out, int n) {
    int x = 0;
    for (int k = 0; k < n; ++k) {
        switch (in[k + threadIdx.x] % 7) {
            case 0: x += in[x & 255]; break;
            case 1: x ^= k << 3; break;
            case 2: out[256 + threadIdx.x] = x; break;
            case 3: x = x * x + in[k]; break;
            case 4: x -= 9; [[fallthrough]];
            case 5: x /= k + 1; break;
            default: ++x;
        }
    }
    out[threadIdx.x] = x;
}

__global__ void never_meet_again(const int* in, int* out, int n) {
    const int x = in[threadIdx.x];
    if (x % 5 == 0) return;
    if (x % 2) {
        for (int k = 0; k < n; ++k) out[k * 256 + threadIdx.x] = in[k] / x;
    } else {
        for (int k = 0; k < n; ++k) out[k * 256 + threadIdx.x] = in[k + 1] * x;
    }
}

__global__ void nested_tests(const int* in, int* out, int n) {
    int x = in[threadIdx.x];
    for (int k = 0; k < n; ++k) {
        if (x % 2 == 0 && in[x & 511] > 300) {
            x += in[k] % (x | 1);
            if (x % 3 == 0 || in[k + 7] < 100) out[256 + threadIdx.x] = x;
        } else if (x > 700) {
            x = x / (k + 2) + in[k + 1];
        } else {
            x += 77;
        }
    }
    out[threadIdx.x] = x;
}

__global__ void return_from_two_loops(const int* in, int* out, int n) {
    for (int row = 0; row < n; ++row) {
        for (int k = 0; k < n; ++k) {
            if ((in[row * n + k] + threadIdx.x) % 61 == 0) return void(out[threadIdx.x] = row);
        }
    }
    out[threadIdx.x] = -1;
}

__global__ void shuffles_after_a_split(const int* in, int* out, int n) {
    int x = 0;
    for (int k = threadIdx.x % 32; k < n; k += 32) x += in[k];
    if (threadIdx.x / 32 % 2 == 0) {
        for (int step = 16; step > 0; step /= 2) x += __shfl_xor_sync(~0u, x, step);
    }
    out[threadIdx.x] = x;
}

__global__ void halving(const int* in, int* out, int n) {
    __shared__ int cells[256];
    cells[threadIdx.x] = in[threadIdx.x] + n;
    for (int step = 1; step < blockDim.x; step *= 2) {
        __syncthreads();
        if (threadIdx.x % (2 * step) == 0) cells[threadIdx.x] += cells[threadIdx.x + step];
    }
    if (threadIdx.x == 0) out[0] = cells[0];
}

__global__ void common_divisor(const int* in, int* out, int n) {
    int a = in[threadIdx.x] * n + 1, b = in[threadIdx.x + 1] + 1;
    while (b != 0) {
        const int rest = a % b;
        a = b, b = rest;
    }
    out[threadIdx.x] = a;
}

__global__ void counting_some(const int* in, int* out, int n) {
    __shared__ int count;
    if (threadIdx.x == 0) count = 0;
    __syncthreads();
    for (int k = 0; k < n; ++k) {
        if (in[k + threadIdx.x] % 3 == 0) atomicAdd(&count, 1);
        if (in[k + threadIdx.x] % 50 == 0) atomicAdd(out + 1, k);
    }
    __syncthreads();
    if (threadIdx.x == 0) out[0] = count;
}
