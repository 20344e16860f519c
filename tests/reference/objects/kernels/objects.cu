// Kernels that need more from their launch than buffers and scalars.
#include <cooperative_groups.h>

__global__ void sample_2d(cudaTextureObject_t image, float* out, float scale) {
    int t = blockIdx.x * blockDim.x + threadIdx.x;
    out[t] = tex2D<float>(image, scale * (t % 32 * 0.375f - 2), scale * (t / 32 * 0.5f - 1.25f));
}

__global__ void sample_1d(cudaTextureObject_t row, int* out) {
    int4 texel = tex1D<int4>(row, threadIdx.x * 0.75f - 3);
    out[threadIdx.x] = texel.x + 10 * texel.y + 100 * texel.z + 1000 * texel.w;
}

__global__ void whole_grid(int* cells, int* out) {
    auto grid = cooperative_groups::this_grid();
    int i = grid.thread_rank(), n = grid.size();
    for (int round = 1; round <= 3; ++round) {
        cells[i] = out[i] + i * round;
        grid.sync();
        out[i] = cells[(i + 67 * round) % n];
        grid.sync();
    }
}

struct Job {
    char tag;
    double scale;
    const int* in;
    short offset;
};
__constant__ int weights[4];
__device__ int bias;

__global__ void by_struct(Job job, double* out) {
    out[threadIdx.x] = job.in[threadIdx.x] * job.scale * weights[threadIdx.x % 4] + job.offset + job.tag + bias;
}

__global__ void printing(const float* in) {
    printf("%d|%5u|%-4x|%c|%s|%lld|%%|%+.2f|%e|%g|%08.3f\n", -3, 7u, 255, 'q', "text", -(1LL << 40), in[1], in[2] / 3, 1e-5 * in[3], -in[3]);
}
