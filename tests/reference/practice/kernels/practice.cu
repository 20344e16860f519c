// Everyday kernels that were looked at while the timing model was built.

__global__ void blur_rows(const float* in, float* out, int n) {
    __shared__ float row[256 + 8];
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    row[threadIdx.x + 4] = in[i];
    if (threadIdx.x < 4) {
        row[threadIdx.x] = i >= 4 ? in[i - 4] : 0;
        row[threadIdx.x + 260] = i + 256 < n ? in[i + 256] : 0;
    }
    __syncthreads();
    float sum = 0;
    for (int k = 0; k < 9; ++k) sum += row[threadIdx.x + k];
    out[i] = sum;
}

__global__ void life(const unsigned char* in, unsigned char* out, int n) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y, around = 0;
    for (int dy = -1; dy <= 1; ++dy)
        for (int dx = -1; dx <= 1; ++dx)
            if (dx || dy) around += in[(y + dy + n) % n * n + (x + dx + n) % n];
    out[y * n + x] = around == 3 || (around == 2 && in[y * n + x]);
}

__global__ void odd_even_sort(int* keys) {
    __shared__ int cells[256];
    int t = threadIdx.x;
    for (int k = t; k < 256; k += 128) cells[k] = keys[blockIdx.x * 256 + k];
    __syncthreads();
    for (int phase = 0; phase < 256; ++phase) {
        int at = 2 * t + phase % 2;
        if (at < 255 && cells[at] > cells[at + 1]) {
            int kept = cells[at];
            cells[at] = cells[at + 1];
            cells[at + 1] = kept;
        }
        __syncthreads();
    }
    for (int k = t; k < 256; k += 128) keys[blockIdx.x * 256 + k] = cells[k];
}

__global__ void warp_scan(const int* in, int* out) {
    __shared__ int totals[32];
    int i = blockIdx.x * blockDim.x + threadIdx.x, lane = threadIdx.x % 32, x = in[i];
    for (int step = 1; step < 32; step *= 2) {
        int left = __shfl_up_sync(~0u, x, step);
        if (lane >= step) x += left;
    }
    if (lane == 31) totals[threadIdx.x / 32] = x;
    __syncthreads();
    for (int w = 0; w < threadIdx.x / 32; ++w) x += totals[w];
    out[i] = x;
}

__global__ void sparse_columns(const int* column, const float* value, const float* x, float* y, int rows, int width) {
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    float sum = 0;
    for (int k = 0; k < width; ++k) sum += value[k * rows + row] * x[column[k * rows + row]];
    y[row] = sum;
}

__global__ void row_times_vector(const float* a, const float* x, float* y, int n) {
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    float sum = 0;
    for (int k = 0; k < n; ++k) sum += a[row * n + k] * x[k];
    y[row] = sum;
}

__global__ void mandelbrot(int* out, int n) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y, turns = 0;
    float cx = 3.0f * x / n - 2, cy = 3.0f * y / n - 1.5f, a = 0, b = 0;
    while (turns < 200 && a * a + b * b < 4) {
        float next = a * a - b * b + cx;
        b = 2 * a * b + cy;
        a = next;
        ++turns;
    }
    out[y * n + x] = turns;
}

__global__ void search(const int* sorted, const int* wanted, int* out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x, low = 0, high = n;
    while (low < high) {
        int middle = (low + high) / 2;
        if (sorted[middle] < wanted[i]) low = middle + 1; else high = middle;
    }
    out[i] = low;
}

__global__ void to_grey(const unsigned char* in, unsigned char* out) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = 0.3f * in[3 * i] + 0.6f * in[3 * i + 1] + 0.1f * in[3 * i + 2];
}

__global__ void dot(const float* a, const float* b, float* total, int n) {
    __shared__ float cells[256];
    float sum = 0;
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) sum += a[i] * b[i];
    cells[threadIdx.x] = sum;
    for (int step = 128; step > 0; step /= 2) {
        __syncthreads();
        if (threadIdx.x < step) cells[threadIdx.x] += cells[threadIdx.x + step];
    }
    if (threadIdx.x == 0) atomicAdd(total, cells[0]);
}

__global__ void harmonic(double* out, int terms) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    double sum = 0;
    for (int k = 1; k <= terms; ++k) sum += 1.0 / (i + k);
    out[i] = sqrt(sum);
}

__global__ void divisors(int* out, int first) {
    int i = blockIdx.x * blockDim.x + threadIdx.x, n = first + i, count = 0;
    for (int d = 1; d * d <= n; ++d) count += n % d == 0;
    out[i] = count;
}

__global__ void keep_odd(const int* in, int* out, int* count) {
    int x = in[blockIdx.x * blockDim.x + threadIdx.x];
    if (x % 2 == 1) out[atomicAdd(count, 1)] = 1;
}

__global__ void scatter(const int* index, float* out) {
    out[index[blockIdx.x * blockDim.x + threadIdx.x]] = 1;
}

__global__ void count_letters(const unsigned char* in, int* bins, int n) {
    __shared__ int local[32];
    if (threadIdx.x < 32) local[threadIdx.x] = 0;
    __syncthreads();
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) atomicAdd(&local[in[i] % 26], in[i]);
    __syncthreads();
    if (threadIdx.x < 32) atomicAdd(&bins[threadIdx.x], local[threadIdx.x]);
}

__global__ void column_sums(const float* a, float* out, int n) {
    int column = blockIdx.x * blockDim.x + threadIdx.x;
    float sum = 0;
    for (int row = 0; row < n; ++row) sum += a[row * n + column];
    out[column] = sum;
}

__global__ void waves(float* out, int terms) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float sum = 0;
    for (int k = 1; k <= terms; ++k) sum += cosf(0.001f * i * k) / k;
    out[i] = sum;
}

__global__ void matmul_transposed(const float* a, const float* b, float* c, int n) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    float sum = 0;
    for (int k = 0; k < n; ++k) sum += a[y * n + k] * b[x * n + k];
    c[y * n + x] = sum;
}
