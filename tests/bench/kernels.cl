// The benchmark's kernels in OpenCL C, for Oclgrind.

kernel void vec_add_1m(global const float* a, global const float* b, global float* c, int n) {
    int i = get_global_id(0);
    if (i < n) c[i] = a[i] + b[i];
}

kernel void matmul_tiled(global const float* a, global const float* b, global float* c, int n) {
    local float a_tile[16][16], b_tile[16][16];
    int col = get_global_id(0), row = get_global_id(1), x = get_local_id(0), y = get_local_id(1);
    float sum = 0;
    for (int base = 0; base < n; base += 16) {
        a_tile[y][x] = a[row * n + base + x];
        b_tile[y][x] = b[(base + y) * n + col];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < 16; ++k) sum += a_tile[y][k] * b_tile[k][x];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    c[row * n + col] = sum;
}

kernel void reduce_sequential(global const float* in, global float* partial) {
    local float cells[256];
    uint t = get_local_id(0);
    cells[t] = in[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint step = get_local_size(0) / 2; step > 0; step /= 2) {
        if (t < step) cells[t] += cells[t + step];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (t == 0) partial[get_group_id(0)] = cells[0];
}
