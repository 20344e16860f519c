#include <cub/block/block_radix_sort.cuh>
#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>
#include <cub/warp/warp_scan.cuh>

__global__ void cub_primitives(const int* in, int* out) {
    using Sort = cub::BlockRadixSort<int, 128, 2>;
    using Scan = cub::BlockScan<int, 128>;
    using Reduce = cub::BlockReduce<int, 128>;
    using WarpScan = cub::WarpScan<int>;
    __shared__ Sort::TempStorage sort;
    __shared__ Scan::TempStorage scan;
    __shared__ Reduce::TempStorage reduce;
    __shared__ WarpScan::TempStorage warp_scan[4];
    int t = threadIdx.x, keys[2] = {in[2 * t], in[2 * t + 1]}, before, so_far;
    Sort(sort).Sort(keys);
    Scan(scan).ExclusiveSum(keys[0], before);
    WarpScan(warp_scan[t / 32]).InclusiveSum(keys[1], so_far);
    int total = Reduce(reduce).Sum(keys[1]);
    out[t] = before + 3 * so_far + (t == 0 ? total : 0);
}
