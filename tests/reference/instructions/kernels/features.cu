// Whole features of CUDA C++, each as a small kernel whose results do not depend on the order of threads.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_pipeline.h>
#include <mma.h>

namespace cg = cooperative_groups;

__device__ __noinline__ int twice(int x) { return 2 * x; }
__device__ __noinline__ int square(int x) { return x * x; }
__device__ __noinline__ int ackermann(int m, int n) { return m == 0 ? n + 1 : ackermann(m - 1, n == 0 ? 1 : ackermann(m, n - 1)); }
__device__ int (*const functions[])(int) = {twice, square};

struct Triple {
    char a;
    double b;
    short c[3];
};
__device__ __noinline__ Triple rotate(Triple t, int* counter) { return ++*counter, Triple{char(t.c[0]), t.b + t.a, {t.c[1], t.c[2], t.a}}; }

struct Shape {
    __device__ virtual int corners() const { return 0; }
};
struct Square : Shape {
    __device__ int corners() const override { return 4; }
};

__global__ void calls(int* out) {
    int t = threadIdx.x, counter = 0;
    Triple triple = rotate(rotate({char(t), 0.5, {1, 2, short(t)}}, &counter), &counter);
    Shape plain;
    Square boxy;
    Shape* volatile shape = t % 3 ? &plain : &boxy;
    out[t] = functions[t % 2](t) + 1000 * ackermann(t % 3, t % 2) + triple.a + int(triple.b) + triple.c[0] + counter + shape->corners();
}

__global__ void switches(const int* in, int* out) {
    int x = in[threadIdx.x];
    for (int round = 0; round < 5; ++round) {
        switch (x % 12) {
            case 0: x = x * 7 + 1; break;
            case 1: x = __popc(x) + in[x % 64]; break;
            case 2: x += 9; [[fallthrough]];
            case 3: x ^= in[round]; break;
            case 4: x = x / 3 + 5; continue;
            case 5: x = in[(x + 1) % 64] * 3; break;
            case 6: out[threadIdx.x] = -x; return;
            case 7: x = x * x % 1001; break;
            case 8: x = in[x % 7] + in[x % 5]; break;
            case 9: x = __brev(x) >> 20; break;
            default: x += round;
        }
        ++x;
    }
    out[threadIdx.x] = x;
}

__device__ int counts[4] = {10, 20, 30, 40};
__device__ int* last_count = &counts[3];
__constant__ short table[5] = {-1, 2, -3, 4, -5};

__global__ void spaces(const signed char* bytes, long long* out, int choice) {
    extern __shared__ int dynamic[];
    __shared__ short4 fixed[64];
    int t = threadIdx.x, own[8];
    for (int k = 0; k < 8; ++k) own[k] = k * t;
    dynamic[t] = t + 100;
    fixed[t] = make_short4(t, -t, bytes[t], table[t % 5]);
    __syncthreads();
    int* anywhere = (t + choice) % 3 == 0 ? &own[t % 8] : (t + choice) % 3 == 1 ? &dynamic[63 - t] : last_count - t % 4;
    char4 four = reinterpret_cast<const char4*>(bytes)[t % 16];
    short4 other = fixed[63 - t];
    out[t] = *anywhere + 1000LL * (other.y + other.z + other.w + four.x + four.w) + __isShared(anywhere) + 2 * __isGlobal(anywhere) + 4 * __isLocal(anywhere);
}

__global__ void heap(int* out) {
    int t = threadIdx.x, *mine = static_cast<int*>(malloc((t + 1) * sizeof(int))), sum = 0;
    for (int k = 0; k <= t; ++k) mine[k] = k;
    for (int k = 0; k <= t; ++k) sum += static_cast<volatile int*>(mine)[k];
    free(mine);
    out[t] = sum;
}

// Warp 0 produces and warp 1 consumes, through two named barriers.
__global__ void named_barriers(int* out) {
    __shared__ int cells[32];
    int lane = threadIdx.x % 32, sum = 0;
    for (int round = 0; round < 4; ++round) {
        if (threadIdx.x < 32) {
            cells[lane] = lane * round;
            asm volatile("bar.arrive 1, 64; bar.sync 2, 64;" ::: "memory");
        } else if (threadIdx.x < 64) {
            asm volatile("bar.sync 1, 64;" ::: "memory");
            sum += cells[31 - lane];
            asm volatile("bar.arrive 2, 64;" ::: "memory");
        }
    }
    out[threadIdx.x] = sum;
}

__global__ void groups(const int* in, int* out) {
    auto block = cg::this_thread_block();
    auto eight = cg::tiled_partition<8>(block);
    auto wide = cg::tiled_partition<64>(block);
    int x = in[threadIdx.x];
    int y = cg::reduce(eight, x, cg::plus<int>()) + 100 * cg::inclusive_scan(eight, x) + eight.shfl(x, 3) + cg::reduce(wide, x, cg::greater<int>());
    auto alike = cg::labeled_partition(cg::tiled_partition<32>(block), x % 3);
    out[threadIdx.x] = y + 10000 * (alike.thread_rank() + cg::reduce(alike, x, cg::plus<int>()));
}

// The last block to finish adds up what all have written.
__global__ void last_block(const int* in, int* partial, unsigned* done) {
    __shared__ bool is_last;
    partial[blockIdx.x * 32 + threadIdx.x + 32] = 2 * in[blockIdx.x * 32 + threadIdx.x];
    __threadfence();
    __syncthreads();
    if (threadIdx.x == 0) is_last = atomicInc(done, gridDim.x) == gridDim.x - 1;
    __syncthreads();
    int sum = 0;
    for (int b = 0; is_last && b < gridDim.x; ++b) sum += static_cast<volatile int*>(partial)[b * 32 + 63 - threadIdx.x];
    if (is_last) partial[threadIdx.x] = sum;
}

__global__ void async_copies(const int4* in, int* out) {
    __shared__ int4 stages[2][64];
    __shared__ unsigned long long barrier;
    int t = threadIdx.x, sum = 0;
    unsigned at = __cvta_generic_to_shared(&barrier);
    if (t == 0) asm volatile("mbarrier.init.shared.b64 [%0], 64;" ::"r"(at) : "memory");
    __syncthreads();
    for (int round = 0; round < 4; ++round) {
        __pipeline_memcpy_async(&stages[round % 2][t], &in[round * 64 + t], 16, t % 2 ? 4 : 0);
        __pipeline_commit();
        __pipeline_wait_prior(0);
        asm volatile("{ .reg .b64 state; .reg .pred done; mbarrier.arrive.shared.b64 state, [%0];"
                     "again: mbarrier.try_wait.shared.b64 done, [%0], state; @!done bra again; }" ::"r"(at) : "memory");
        sum += stages[round % 2][63 - t].x + 3 * stages[round % 2][63 - t].w;
    }
    out[t] = sum;
}

template <int M, int N, int K, typename In, typename Stored, typename Total, typename Layout>
__device__ void multiply(const float* values, float* out) {
    using namespace nvcuda::wmma;
    __shared__ __align__(32) Stored a[1024], b[1024];
    __shared__ __align__(32) Total c[1024];
    for (int k = threadIdx.x; k < 1024; k += 32) a[k] = Stored(values[k]), b[k] = Stored(values[1023 - k]), c[k] = Total(values[k / 2]);
    __syncwarp();
    fragment<matrix_a, M, N, K, In, Layout> left;
    fragment<matrix_b, M, N, K, In, col_major> right;
    fragment<accumulator, M, N, K, Total> total;
    load_matrix_sync(left, a, 32), load_matrix_sync(right, b, 32), load_matrix_sync(total, c, 32, mem_col_major);
    mma_sync(total, left, right, total);
    __syncwarp();
    store_matrix_sync(c, total, 32, mem_row_major);
    __syncwarp();
    for (int k = threadIdx.x; k < 1024; k += 32) out[k] = float(c[k]);
}

__global__ void warp_matrices(const float* values, float* out) {
    using namespace nvcuda::wmma;
    if (blockIdx.x == 0) multiply<16, 16, 16, half, half, half, col_major>(values, out);
    if (blockIdx.x == 1) multiply<32, 8, 16, __nv_bfloat16, __nv_bfloat16, float, row_major>(values, out + 1024);
    if (blockIdx.x == 2) multiply<8, 32, 16, signed char, signed char, int, row_major>(values, out + 2048);
    if (blockIdx.x == 3) multiply<16, 16, 8, precision::tf32, float, float, row_major>(values, out + 3072);
}

// Values with many bits show how the tensor cores round their sums.
__global__ void raw_matrices(const float* values, unsigned* out) {
    __shared__ __align__(16) half cells[512];
    int t = threadIdx.x;
    for (int k = t; k < 512; k += 32) cells[k] = (values[k] - 40) / 37 * (k % 5 ? 1 : 64);
    __syncwarp();
    unsigned a[4], b[2], at = __cvta_generic_to_shared(cells + t * 8);
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];" : "=r"(a[0]), "=r"(a[1]), "=r"(a[2]), "=r"(a[3]) : "r"(at));
    asm volatile("ldmatrix.sync.aligned.m8n8.x2.trans.shared.b16 {%0, %1}, [%2+512];" : "=r"(b[0]), "=r"(b[1]) : "r"(at));
    float f[3][4];
    int n[4] = {t, 1, 2, 3};
    double d[2] = {1.0 / (t + 1), 2};
    for (int k = 0; k < 12; ++k) f[k / 4][k % 4] = values[t + k] / 7;
#define MMA(shape, kind, c) asm volatile("mma.sync.aligned." shape " {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};" \
        : kind(c[0]), kind(c[1]), kind(c[2]), kind(c[3]) : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[0]), "r"(b[1]))
    MMA("m16n8k16.row.col.f32.f16.f16.f32", "+f", f[0]);
    MMA("m16n8k16.row.col.f32.bf16.bf16.f32", "+f", f[1]);
    MMA("m16n8k8.row.col.f32.tf32.tf32.f32", "+f", f[2]);
    MMA("m16n8k32.row.col.s32.s8.u8.s32", "+r", n);
    asm volatile("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0, %1}, {%2}, {%3}, {%0, %1};" : "+d"(d[0]), "+d"(d[1]) : "d"(t / 3.0), "d"(7.0 / (t + 2)));
    for (int k = 0; k < 12; ++k) out[k * 32 + t] = __float_as_uint(f[k / 4][k % 4]);
    for (int k = 0; k < 4; ++k) out[(12 + k) * 32 + t] = n[k];
    for (int k = 0; k < 2; ++k) out[(16 + k) * 32 + t] = __double2loint(d[k]);
}

// The maths library's exact functions, and integer intrinsics that become several instructions.
__global__ void library(const float* in, double* out) {
    int t = threadIdx.x;
    float x = in[t] / 3 - 9;
    unsigned u = t * 0x9e3779b9u, v = t * 0x85ebca6bu;
    double all[] = {sinf(x), cosf(1e6f * x), sin(double(x)), cos(1e12 * x), exp(double(x)), roundf(x), double(lrintf(x)), ldexpf(x, t), nextafterf(x, 0),
                    double(__vadd4(u, v)), double(__vabsdiffu4(u, v)), double(__vmaxs2(u, v)), double(__vsadu4(u, v)), double(__vcmpgts4(u, v)),
                    double(__hadd(int(u), int(v))), double(__ffs(u)), double((__int128(u) << 70) / (v + 1) % 1000003), double(__hadd(half(x), half(0.3f)))};
    for (int k = 0; k < 18; ++k) out[k * 64 + t] = all[k];
}
