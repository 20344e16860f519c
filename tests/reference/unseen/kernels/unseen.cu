// Everyday kernels that are kept out of all fitting, to show how the timing model does on code that is new to it.

__global__ void heat_2d(const float* in, float* out, int n) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y, i = y * n + x;
    if (x > 0 && y > 0 && x < n - 1 && y < n - 1) out[i] = 0.25f * (in[i - 1] + in[i + 1] + in[i - n] + in[i + n]);
}

__global__ void laplace_3d(const float* in, float* out, int n) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x == 0 || y == 0 || x == n - 1 || y == n - 1) return;
    for (int z = 1; z < n - 1; ++z) {
        int i = (z * n + y) * n + x;
        out[i] = in[i - 1] + in[i + 1] + in[i - n] + in[i + n] + in[i - n * n] + in[i + n * n] - 6 * in[i];
    }
}

__constant__ float weights[25] = {1, 4, 6, 4, 1, 4, 16, 24, 16, 4, 6, 24, 36, 24, 6, 4, 16, 24, 16, 4, 1, 4, 6, 4, 1};

__global__ void convolve(const float* in, float* out, int n) {
    __shared__ float tile[20][20];
    for (int k = threadIdx.y * 16 + threadIdx.x; k < 400; k += 256) {
        int x = blockIdx.x * 16 + k % 20 - 2, y = blockIdx.y * 16 + k / 20 - 2;
        tile[k / 20][k % 20] = x >= 0 && y >= 0 && x < n && y < n ? in[y * n + x] : 0;
    }
    __syncthreads();
    float sum = 0;
    for (int dy = 0; dy < 5; ++dy)
        for (int dx = 0; dx < 5; ++dx) sum += weights[dy * 5 + dx] * tile[threadIdx.y + dy][threadIdx.x + dx];
    out[(blockIdx.y * 16 + threadIdx.y) * n + blockIdx.x * 16 + threadIdx.x] = sum;
}

__global__ void bitonic_sort(int* keys) {
    __shared__ int cells[512];
    int t = threadIdx.x;
    cells[t] = keys[blockIdx.x * 512 + t];
    __syncthreads();
    for (int size = 2; size <= 512; size *= 2) {
        for (int gap = size / 2; gap > 0; gap /= 2) {
            int other = t ^ gap;
            if (other > t && (cells[t] > cells[other]) == ((t & size) == 0)) {
                int kept = cells[t];
                cells[t] = cells[other];
                cells[other] = kept;
            }
            __syncthreads();
        }
    }
    keys[blockIdx.x * 512 + t] = cells[t];
}

__global__ void rank_sort(const int* in, int* out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x, mine = in[i], rank = 0;
    for (int k = 0; k < n; ++k) rank += in[k] < mine || (in[k] == mine && k < i);
    out[rank] = mine;
}

__global__ void insertion_sort(int* keys) {
    int* mine = keys + (blockIdx.x * blockDim.x + threadIdx.x) * 16;
    for (int k = 1; k < 16; ++k) {
        int key = mine[k], at = k;
        for (; at > 0 && mine[at - 1] > key; --at) mine[at] = mine[at - 1];
        mine[at] = key;
    }
}

__global__ void scan_by_doubling(const int* in, int* out) {
    __shared__ int cells[2][512];
    int t = threadIdx.x, side = 0;
    cells[0][t] = in[blockIdx.x * 512 + t];
    __syncthreads();
    for (int step = 1; step < 512; step *= 2, side ^= 1) {
        cells[side ^ 1][t] = cells[side][t] + (t >= step ? cells[side][t - step] : 0);
        __syncthreads();
    }
    out[blockIdx.x * 512 + t] = cells[side][t];
}

__global__ void scan_by_tree(const int* in, int* out) {
    __shared__ int cells[512];
    int t = threadIdx.x;
    for (int k = t; k < 512; k += 256) cells[k] = in[blockIdx.x * 512 + k];
    for (int step = 1; step < 512; step *= 2) {
        __syncthreads();
        int at = (t + 1) * 2 * step - 1;
        if (at < 512) cells[at] += cells[at - step];
    }
    for (int step = 128; step > 0; step /= 2) {
        __syncthreads();
        int at = (t + 1) * 2 * step - 1;
        if (at + step < 512) cells[at + step] += cells[at];
    }
    __syncthreads();
    for (int k = t; k < 512; k += 256) out[blockIdx.x * 512 + k] = cells[k];
}

__global__ void sparse_rows(const int* start, const int* column, const float* value, const float* x, float* y) {
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    float sum = 0;
    for (int k = start[row]; k < start[row + 1]; ++k) sum += value[k] * x[column[k]];
    y[row] = sum;
}

__global__ void warp_per_row(const float* a, const float* x, float* y, int n) {
    int row = (blockIdx.x * blockDim.x + threadIdx.x) / 32, lane = threadIdx.x % 32;
    float sum = 0;
    for (int k = lane; k < n; k += 32) sum += a[row * n + k] * x[k];
    for (int step = 16; step > 0; step /= 2) sum += __shfl_down_sync(~0u, sum, step);
    if (lane == 0) y[row] = sum;
}

__global__ void matmul_in_registers(const float* a, const float* b, float* c, int n) {
    __shared__ float left[16][64], right[16][64];
    int t = threadIdx.y * 16 + threadIdx.x;
    float sum[4][4] = {};
    for (int first = 0; first < n; first += 16) {
        for (int k = t; k < 1024; k += 256) {
            left[k % 16][k / 16] = a[(blockIdx.y * 64 + k / 16) * n + first + k % 16];
            right[k / 64][k % 64] = b[(first + k / 64) * n + blockIdx.x * 64 + k % 64];
        }
        __syncthreads();
        for (int k = 0; k < 16; ++k)
            for (int y = 0; y < 4; ++y)
                for (int x = 0; x < 4; ++x) sum[y][x] += left[k][threadIdx.y * 4 + y] * right[k][threadIdx.x * 4 + x];
        __syncthreads();
    }
    for (int y = 0; y < 4; ++y)
        for (int x = 0; x < 4; ++x) c[(blockIdx.y * 64 + threadIdx.y * 4 + y) * n + blockIdx.x * 64 + threadIdx.x * 4 + x] = sum[y][x];
}

__global__ void n_body(const float4* bodies, float4* pulls, int n) {
    __shared__ float4 near[128];
    float4 me = bodies[blockIdx.x * 128 + threadIdx.x], pull = {};
    for (int first = 0; first < n; first += 128) {
        near[threadIdx.x] = bodies[first + threadIdx.x];
        __syncthreads();
        for (int k = 0; k < 128; ++k) {
            float x = near[k].x - me.x, y = near[k].y - me.y, z = near[k].z - me.z;
            float inverse = rsqrtf(x * x + y * y + z * z + 0.01f), strength = near[k].w * inverse * inverse * inverse;
            pull.x += x * strength, pull.y += y * strength, pull.z += z * strength;
        }
        __syncthreads();
    }
    pulls[blockIdx.x * 128 + threadIdx.x] = pull;
}

__global__ void softmax_rows(const float* in, float* out, int n) {
    int row = (blockIdx.x * blockDim.x + threadIdx.x) / 32, lane = threadIdx.x % 32;
    float top = -1e30f, sum = 0;
    for (int k = lane; k < n; k += 32) top = fmaxf(top, in[row * n + k]);
    for (int step = 16; step > 0; step /= 2) top = fmaxf(top, __shfl_xor_sync(~0u, top, step));
    for (int k = lane; k < n; k += 32) sum += expf(in[row * n + k] - top);
    for (int step = 16; step > 0; step /= 2) sum += __shfl_xor_sync(~0u, sum, step);
    for (int k = lane; k < n; k += 32) out[row * n + k] = expf(in[row * n + k] - top) / sum;
}

__global__ void nearest_centre(const float* points, const float* centres, int* out, int n, int k) {
    int i = blockIdx.x * blockDim.x + threadIdx.x, best = 0;
    float least = 1e30f;
    for (int c = 0; c < k; ++c) {
        float distance = 0;
        for (int axis = 0; axis < 8; ++axis) {
            float d = points[axis * n + i] - centres[c * 8 + axis];
            distance += d * d;
        }
        if (distance < least) least = distance, best = c;
    }
    out[i] = best;
}

__global__ void option_prices(const float* spot, const float* years, float* out) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float s = spot[i], t = years[i], spread = 0.3f * sqrtf(t), d = (logf(s / 50) + 0.065f * t) / spread;
    out[i] = s * normcdff(d) - 50 * expf(-0.02f * t) * normcdff(d - spread);
}

__global__ void throw_darts(int* hits, int darts) {
    unsigned long long state = blockIdx.x * blockDim.x + threadIdx.x;
    int inside = 0;
    for (int k = 0; k < darts; ++k) {
        state = state * 6364136223846793005ull + 1442695040888963407ull;
        float x = (state >> 40) * 0x1p-24f, y = (state >> 16 & 0xffffff) * 0x1p-24f;
        inside += x * x + y * y < 1;
    }
    hits[blockIdx.x * blockDim.x + threadIdx.x] = inside;
}

__global__ void shortest_paths_step(int* distance, int n, int via) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    int other = distance[y * n + via] + distance[via * n + x];
    if (other < distance[y * n + x]) distance[y * n + x] = other;
}

__global__ void max_pool(const float* in, float* out, int n) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y, i = 2 * y * n + 2 * x;
    out[y * n / 2 + x] = fmaxf(fmaxf(in[i], in[i + 1]), fmaxf(in[i + n], in[i + n + 1]));
}
