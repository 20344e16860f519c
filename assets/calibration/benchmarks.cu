// Micro-benchmarks for `warploom calibrate`. Each spends nearly all its time on one thing, and the
// scenario that launches it is named after the figure of a GPU profile that it settles.

#define REPEAT(rounds) _Pragma("unroll 1") for (int round = 0; round < (rounds); ++round)
#define SIXTEEN_TIMES _Pragma("unroll") for (int k = 0; k < 16; ++k)

__device__ int thread_number() { return blockIdx.x * blockDim.x + threadIdx.x; }

__global__ void nothing() {}

__global__ void tight_loop(int* out, int rounds) {
    int x = threadIdx.x;
    REPEAT(rounds) x = x * x + 1;
    out[threadIdx.x] = x;
}

__global__ void short_loop(float* out, int rounds) {
    float x[8] = {float(threadIdx.x), 1, 2, 3, 4, 5, 6, 7};
    REPEAT(rounds) for (float& each : x) each = each * each + 1;
    out[threadIdx.x] = x[0] + x[1] + x[2] + x[3] + x[4] + x[5] + x[6] + x[7];
}

__global__ void special_registers(int* out, int rounds) {
    int sum = 0;
    REPEAT(rounds) SIXTEEN_TIMES {
        int slot;
        asm volatile("mov.u32 %0, %%warpid;" : "=r"(slot));
        sum = sum * 3 + slot;
    }
    out[threadIdx.x] = sum;
}

__global__ void two_ways(int* out, int rounds) {
    int x = threadIdx.x;
    REPEAT(rounds) {
        if ((threadIdx.x + round) % 2 == 0) {
            SIXTEEN_TIMES x = x * x + 1;
        } else {
            SIXTEEN_TIMES x = (x ^ 5) * 3;
        }
    }
    out[threadIdx.x] = x;
}

__global__ void barriers(int rounds) { REPEAT(rounds) SIXTEEN_TIMES __syncthreads(); }

__global__ void fences(int* out, int rounds) {
    REPEAT(rounds) {
        out[threadIdx.x] = round;
        __threadfence();
    }
}

// Code that is run once, and so has to be fetched.
__global__ void straight_line(float* out, float a) {
    float x[8] = {};
#pragma unroll
    for (int k = 0; k < 4096; ++k) x[k % 8] = x[k % 8] * a + k;
    out[threadIdx.x] = x[0] + x[1] + x[2] + x[3] + x[4] + x[5] + x[6] + x[7];
}

enum Unit { fp32, integer, fp16, fp64, special, tensor };

// With one chain this shows a unit's latency, and with several and many warps its width.
template <Unit unit, int chains>
__global__ void arithmetic(double* out, int rounds) {
    float f[chains][4];
    unsigned u[chains];
    double d[chains];
    for (int c = 0; c < chains; ++c) d[c] = f[c][0] = f[c][1] = f[c][2] = f[c][3] = u[c] = threadIdx.x + c;
    REPEAT(rounds) SIXTEEN_TIMES {
#pragma unroll
        for (int c = 0; c < chains; ++c) {
            if (unit == fp32) f[c][0] = f[c][0] * f[c][0] + 1;
            if (unit == integer) u[c] = __funnelshift_l(u[c], u[c], u[c]);
            if (unit == fp16) asm("fma.rn.f16x2 %0, %0, %0, %0;" : "+r"(u[c]));
            if (unit == fp64) d[c] = d[c] * d[c] + 1;
            if (unit == special) asm("ex2.approx.ftz.f32 %0, %0;" : "+f"(f[c][0]));
            if (unit == tensor) {
                asm("mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, {%4, %4}, {%4}, {%0, %1, %2, %3};"
                    : "+f"(f[c][0]), "+f"(f[c][1]), "+f"(f[c][2]), "+f"(f[c][3]) : "r"(u[c]));
            }
        }
    }
    double sum = 0;
    for (int c = 0; c < chains; ++c) sum += f[c][0] + u[c] + d[c];
    out[threadIdx.x] = sum;
}

__constant__ int ring[32] = {1,  2,  3,  4,  5,  6,  7,  8,  9,  10, 11, 12, 13, 14, 15, 16,
                             17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31, 0};

__global__ void chase_constants(int* out, int spread, int rounds) {
    int at = threadIdx.x * spread % 32;
    REPEAT(rounds) SIXTEEN_TIMES at = ring[at];
    out[threadIdx.x] = at;
}

__global__ void chase_shared(int* out, int rounds) {
    __shared__ int next[32];
    next[threadIdx.x] = (threadIdx.x + 1) % 32;
    __syncthreads();
    int at = threadIdx.x;
    REPEAT(rounds) SIXTEEN_TIMES at = next[at];
    out[threadIdx.x] = at;
}

template <bool through_l1>
__global__ void chase(const int* next, int* out, int rounds) {
    int at = 0;
    REPEAT(rounds) SIXTEEN_TIMES at = through_l1 ? next[at] : __ldcg(next + at);
    out[threadIdx.x] = at;
}

__global__ void chase_texture(cudaTextureObject_t next, float* out, int rounds) {
    float at = 0;
    REPEAT(rounds) SIXTEEN_TIMES at = tex2D<float>(next, at, 0);
    out[threadIdx.x] = at;
}

__global__ void prints(int rounds) { REPEAT(rounds) printf("round %d of thread %d\n", round, threadIdx.x); }

__global__ void shuffles(int* out, int rounds) {
    int x[4] = {1, 2, 3, int(threadIdx.x)};
    REPEAT(rounds) SIXTEEN_TIMES x[k % 4] = __shfl_xor_sync(~0u, x[k % 4] + x[3], 1);
    out[threadIdx.x] = x[0] + x[1] + x[2] + x[3];
}

// Every lane has a cache line of its own, and all of them stay in L1.
__global__ void many_lines(const int* in, int* out, int rounds) {
    int sum = 0;
    REPEAT(rounds) SIXTEEN_TIMES sum += in[threadIdx.x % 32 * 32 + (round + threadIdx.x) % 16 + k];
    out[threadIdx.x] = sum;
}

__global__ void shared_atomics(int* out, int rounds) {
    __shared__ int cells[1024];
    cells[threadIdx.x] = 0;
    __syncthreads();
    REPEAT(rounds) SIXTEEN_TIMES atomicAdd(&cells[threadIdx.x % 32 * 32 + k], round);
    __syncthreads();
    out[threadIdx.x] = cells[threadIdx.x];
}

// All warps update the same 32 words.
__global__ void global_atomics(int* totals, int rounds) { REPEAT(rounds) atomicAdd(totals + threadIdx.x % 32, round); }

__global__ void float_atomics(float* total, int rounds) { REPEAT(rounds) atomicAdd(total, float(threadIdx.x)); }

// Reads the whole buffer, `rounds` times over and past L1.
__global__ void read_all(const int4* in, int* out, int n, int rounds) {
    int sum = 0;
    REPEAT(rounds) {
#pragma unroll 4
        for (int i = thread_number(); i < n; i += gridDim.x * blockDim.x) {
            int4 v = __ldcg(in + i);
            sum += v.x + v.y + v.z + v.w;
        }
    }
    out[thread_number()] = sum;
}

// Reads single sectors at random, so that requests meet on their way to L2 as real ones do.
__global__ void read_scattered(const int* in, int* out, int lines, int rounds) {
    int sum = 0;
    unsigned state = (thread_number() + 1) * 2654435761u;
    state ^= state >> 15;
    REPEAT(rounds) SIXTEEN_TIMES {
        state = state * 1664525u + 1013904223u;
        sum += __ldcg(in + __umulhi(state, lines * 32));
    }
    out[thread_number()] = sum;
}

__global__ void write_all(int* out, int n, int rounds) {
    REPEAT(rounds) {
#pragma unroll 4
        for (int i = thread_number(); i < n; i += gridDim.x * blockDim.x) __stcg(out + i, round);
    }
}

__global__ void copy(const int4* in, int4* out) { out[thread_number()] = in[thread_number()]; }
