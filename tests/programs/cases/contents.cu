// What device memory holds: bytes that nothing wrote, rows a pitch apart, and fills.
#include <limits.h>

#include "cases.h"

const int n = 64, width = 100, height = 8;
const size_t bytes = n * sizeof(int), row = width * sizeof(int);
int *x, *y, *out, *image, host[height * 128];
size_t pitch;

struct __align__(8) Cell {
  int weight;
  char colour;
};

__global__ void set(int* to, int step) { to[threadIdx.x * step] = threadIdx.x; }
__global__ void twice(const int* in, int* to, int step = 1) { to[threadIdx.x] = 2 * in[threadIdx.x * step]; }
__global__ void add_flags(const char* flags, int* to) { to[threadIdx.x] = flags[threadIdx.x] + 1; }
__global__ void halve(float* values) { values[threadIdx.x] /= 2; }
__global__ void paint(Cell* cells) { cells[threadIdx.x].weight = threadIdx.x, cells[threadIdx.x].colour = 1; }
__global__ void shift(const Cell* in, Cell* to) { to[threadIdx.x] = in[threadIdx.x]; }

__device__ int* row_of(int* base, size_t pitch, int y) { return (int*)((char*)base + y * pitch); }
__global__ void by_rows(int* to, size_t pitch) { row_of(to, pitch, blockIdx.x)[threadIdx.x] = 7; }

void prepare() { cudaMalloc(&x, bytes), cudaMalloc(&y, bytes), cudaMalloc(&out, sizeof host); }
void make_image() { cudaMallocPitch(&image, &pitch, row, height); }
void upload() { cudaMemcpy2D(image, pitch, host, row, row, height, cudaMemcpyHostToDevice); }
void download() { cudaMemcpy2D(host, row, image, pitch, row, height, cudaMemcpyDeviceToHost); }

CASE(a_gap_between_two_copies) {
  cudaMemcpy(x, host, 40, cudaMemcpyHostToDevice);
  cudaMemset(x + 11, 0, bytes - 44);
  twice<<<1, n>>>(x, out);  // warning unwritten_input: nothing has written x[10]
}

CASE(no_gap_between_two_copies) {
  cudaMemset(x + 10, 0, bytes - 40);
  cudaMemcpy(x, host, 40, cudaMemcpyHostToDevice);
  twice<<<1, n>>>(x, out);
}

CASE(gaps_that_are_not_read) {
  cudaMemcpy2D(x, 8, host, 4, 4, n / 2, cudaMemcpyHostToDevice);
  twice<<<1, n / 2>>>(x, out, 2);
}

CASE(gaps_between_rows) {
  cudaMemset2D(x, 8, 0, 4, n / 2);
  twice<<<1, n - 1>>>(x, out);  // warning unwritten_input: x[1]
}

CASE(a_gap_between_slices) {
  cudaMemcpy3DParms copy{};
  copy.srcPtr = {host, 16, 16, 3};
  copy.dstPtr = {x, 16, 16, 4};
  copy.extent = {16, 3, 4};
  copy.kind = cudaMemcpyHostToDevice;
  cudaMemcpy3D(&copy);
  twice<<<1, 32>>>(x, out);  // warning unwritten_input: x[12]
}

CASE(a_copy_carries_a_gap_along) {
  cudaMemset(x, 0, bytes - 4);
  cudaMemset(y, 0, bytes);
  cudaMemcpy(y + 3, x + n - 2, 8, cudaMemcpyDeviceToDevice);
  twice<<<1, n>>>(y, out);  // warning unwritten_input: y[4]
}

CASE(so_does_one_to_a_peer) {
  cudaMemcpyPeer(y, 0, x, 0, bytes);
  twice<<<1, n>>>(y, out);  // warning unwritten_input: reads y, which nothing has written
}

CASE(a_gap_that_is_carried_and_then_filled) {
  cudaMemset(x, 0, bytes / 2);
  cudaMemcpy(y, x, bytes, cudaMemcpyDeviceToDevice);
  set<<<1, n / 2>>>(y + n / 2, 1);
  twice<<<1, n>>>(y, out);
  cudaMemcpy(host, y, bytes, cudaMemcpyDeviceToHost);
}

CASE(gaps_in_an_output) {
  set<<<1, n / 2>>>(x, 2);
  cudaMemcpy(host, x, bytes - 4, cudaMemcpyDeviceToHost);  // warning unwritten_output: x[1]
}

CASE(padding_is_no_gap) {
  paint<<<1, n / 2>>>((Cell*)x);
  cudaMemcpy(y, x, bytes, cudaMemcpyDeviceToDevice);
  shift<<<1, n / 2>>>((Cell*)y, (Cell*)out);
  cudaMemcpy(host, out, bytes, cudaMemcpyDeviceToHost);
}

CASE(a_pitch_that_is_used) {
  make_image(), upload();
  by_rows<<<height, width>>>(image, pitch);
  download();
}

CASE(padding_that_is_used_on_purpose) {
  make_image();
  cudaMemset(image, 0, pitch * height);
  by_rows<<<2, 128>>>(image, pitch);
  set<<<1, 1024>>>(image, 1);
  cudaMemcpy(host, image, pitch * height, cudaMemcpyDeviceToHost);
  cudaMemcpy(host, image, pitch * 2, cudaMemcpyDeviceToHost);
  for (int i = 0; i < height; ++i) cudaMemcpy((char*)image + i * pitch, host, row, cudaMemcpyHostToDevice);
  cudaMemcpy2D(host, row, image, 2 * pitch, row, height / 2, cudaMemcpyDeviceToHost);
  download();
}

CASE(one_kernel_with_and_without_the_padding) {
  make_image(), upload();
  by_rows<<<2, 128>>>(image, pitch);
  by_rows<<<4, width>>>(image, pitch);
}

CASE(a_first_row_with_no_guard) {
  make_image(), upload();
  by_rows<<<1, 112>>>(image, pitch);
}

__global__ void writes_flat(int* to, size_t pitch) {
  const int old = row_of(to, pitch, blockIdx.x)[threadIdx.x];
  to[blockIdx.x * width + threadIdx.x] = old;  // error pitch_ignored in a_flat_write: pitch of 512
}

CASE(a_flat_write) {
  make_image(), upload();
  writes_flat<<<height, width>>>(image, pitch);
}

__global__ void reads_flat(const int* in, int* to) {
  const int i = (blockIdx.x + 1) * width + threadIdx.x + 1;
  to[i] = 3 * in[i];  // error pitch_ignored in a_flat_read_of_the_inside: 400 bytes
}

CASE(a_flat_read_of_the_inside) {
  make_image(), upload();
  reads_flat<<<height - 2, width - 2>>>(image, out);
}

__global__ void clears_flat(int* to) {
  to[threadIdx.x] = 0;  // error pitch_ignored in narrow_rows_in_a_volume: 20 bytes
}

CASE(narrow_rows_in_a_volume) {
  cudaPitchedPtr volume;
  cudaMalloc3D(&volume, {20, 3, 2});
  cudaMemset3D(volume, 0xff, {20, 3, 2});
  clears_flat<<<1, 30>>>((int*)volume.ptr);
}

CASE(a_flat_upload) {
  make_image();
  cudaMemcpy(image, host, row * height, cudaMemcpyHostToDevice);  // error pitch_ignored: 2D form
  by_rows<<<height, width>>>(image, pitch);
}

CASE(a_flat_download) {
  make_image(), upload();
  cudaMemcpy(host, image, row * height, cudaMemcpyDeviceToHost);  // error pitch_ignored: cudaMemcpy treats the rows of image
}

CASE(the_width_for_the_pitch) {
  make_image(), upload();
  cudaMemcpy2D(host, row, image, row, row, height, cudaMemcpyDeviceToHost);  // error pitch_ignored: is given 400
}

CASE(flat_all_the_way_through) {
  make_image();
  cudaMemset(image, 0, row * height);  // warning pitch_ignored: cudaMemset
}

CASE(fills_that_mean_bytes) {
  for (int value : {0, -1, 255, 63, 127, 0x3f3f3f3f}) {
    cudaMemset(x, value, bytes);
    twice<<<1, n>>>(x, out);
  }
  cudaMemset(x, 0x01, bytes);
  twice<<<1, n>>>(x, out);
  cudaMemset(x, 0.0f, bytes);
  cudaMemset(x, 1, 1);
  twice<<<1, n>>>(x, out);
  cudaMemset(y, 1, n * sizeof(char));
  add_flags<<<1, n>>>((char*)y, out);
}

CASE(a_mark_that_is_written_over) {
  cudaMemset(x, 9, n * sizeof(int));
  set<<<1, n>>>(x, 1);
  cudaMemcpy(host, x, bytes, cudaMemcpyDeviceToHost);
}

CASE(ones_for_a_kernel) {
  cudaMemset(x, 1, bytes);  // warning fill_value: is 16843009 and not 1
  twice<<<1, n>>>(x, out);
}

CASE(twos_for_the_host) {
  cudaMemsetAsync(x, 2, n * sizeof(short));  // warning fill_value: is 514 and not 2
  cudaMemcpy(host, x, n * sizeof(short), cudaMemcpyDeviceToHost);
}

CASE(the_largest_int) {
  cudaMemset2D(x, 16, INT_MAX, 16, 16);  // error fill_value: each byte of x gets 255
}

CASE(a_fraction) {
  cudaMemset(y, 0, bytes), cudaMemset(x, 0.5f, bytes);  // error fill_value: cannot fill x with 0.5f
  halve<<<1, n>>>((float*)x);
}

CASE(a_word_as_a_mark) {
  cudaMemset(x, 0xdeadbeef, bytes);  // warning fill_value: gets 239
}
