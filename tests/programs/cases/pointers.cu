// Pointers that lead somewhere other than their user thinks, and the names that buffers get.
#include "cases.h"

#define CHECK(call) if ((call) != cudaSuccess) exit(2)

int *x, host[32];
__device__ int table[32];
__constant__ int* lookup;

struct Vector {
  int size;
  int* values;
};

__global__ void set(int* out) { out[threadIdx.x] = 1; }
__global__ void clear(Vector* vector) { vector->values[threadIdx.x] = 0; }
__global__ void follow() { lookup[threadIdx.x] = 1; }
__global__ void allocate(int** place) { *place = new int[32](); }
__global__ void point_at_table(int** place) { *place = table; }

void prepare() { cudaMalloc(&x, sizeof host); }

int* pointer_from(void (*kernel)(int**)) {
  int* pointer;
  kernel<<<1, 1>>>((int**)x);
  cudaMemcpy(&pointer, x, sizeof pointer, cudaMemcpyDeviceToHost);
  return pointer;
}

CASE(names_on_one_line) {
  float *first, *second, *third;
  CHECK(cudaMalloc((void**)&first, 4)); CHECK(cudaMallocHost(&second, 8)); CHECK(cudaMallocManaged(&third, 12));
  cudaMemset(first, 0, 16);   // error copy_size: first has only 4
  cudaMemset(second, 0, 16);  // error copy_size: second has only 8
  cudaMemset(third, 0, 16);   // error copy_size: third has only 12
}

CASE(names_on_one_line_of_a_loop) {
  int *in[2], *to[2];
  for (int i = 0; i < 2; ++i) cudaMalloc(&in[i], 4), /* cudaMalloc(&old, 4), */ cudaMalloc(&to[i], 8);
  cudaMemset(in[1], 0, 16);  // error copy_size: in has only 4
  cudaMemset(to[1], 0, 16);  // error copy_size: to has only 8
}

CASE(no_name_where_the_line_chooses) {
  int *large, *small;
  if (host[0] > 0) cudaMalloc(&large, 64); else cudaMalloc(&small, 4);
  cudaMemset(small, 0, 16);  // error copy_size: memory_from_line_
}

CASE(copies_with_a_symbol) {
  cudaMemcpy(table + 2, host, 8, cudaMemcpyHostToDevice);  // error bad_symbol: table, a variable on the device
  cudaMemcpy(host, table, 8, cudaMemcpyDeviceToHost);      // error bad_symbol: cudaMemcpyFromSymbol
  cudaMemcpy(table, host, 8, cudaMemcpyDefault);           // warning bad_symbol: cudaMemcpyToSymbol
  cudaMemset(table, 0, 8);                                 // error bad_symbol: cudaGetSymbolAddress
}

CASE(a_symbol_as_an_argument) {
  set<<<1, 32>>>(table);  // error host_pointer: stand-in for table
}

CASE(a_symbols_real_address) {
  int* address = pointer_from(point_at_table);
  cudaMemcpy(address, host, sizeof host, cudaMemcpyHostToDevice);
  cudaGetSymbolAddress((void**)&address, table);
  cudaMemset(address, 0, sizeof host);
}

CASE(the_address_of_a_device_pointer) {
  cudaMemcpy(&x, host, sizeof host, cudaMemcpyHostToDevice);  // error host_pointer: pointer to x
  cudaMemcpy(host, &x, sizeof host, cudaMemcpyDeviceToHost);  // error host_pointer: its source
  cudaMemset(&x, 0, sizeof host);                             // error host_pointer: no &
}

CASE(the_address_of_a_host_pointer) {
  int* values = (int*)calloc(4, sizeof(int));
  cudaMemcpy(x, &values, 4 * sizeof(int), cudaMemcpyHostToDevice);  // error host_pointer: Pass values with no &
}

CASE(a_copy_of_a_pointer_on_purpose) {
  struct {
    int* values;
    long size;
  } pair{(int*)malloc(16), 4};
  cudaMemcpy(x, &pair, sizeof pair, cudaMemcpyHostToDevice);
  cudaMemcpyToSymbol(lookup, &x, sizeof x);
  follow<<<1, 32>>>();
}

CASE(a_table_of_pointers_the_wrong_way) {
  int* pointers[] = {x, x};
  cudaMemcpy(pointers, x, sizeof pointers, cudaMemcpyHostToDevice);  // error copy_direction: The destination comes first
}

CASE(the_kernels_heap) {
  int* made = pointer_from(allocate);
  cudaMemcpy(made, host, 4, cudaMemcpyHostToDevice);  // error kernel_heap: its destination
  cudaMemcpy(x, made + 1, 4, cudaMemcpyDefault);      // error kernel_heap: its source
  cudaMemset(made, 0, 4);                             // warning kernel_heap: memset
  cudaFree(made);                                     // error kernel_heap: free or delete
  host[0] = *made;                                    // error kernel_heap: The host reads
}

CASE(a_host_pointer_in_a_struct) {
  const Vector vector{32, host};
  cudaMemcpy(x, &vector, sizeof vector, cudaMemcpyHostToDevice);  // error host_pointer: at byte 8 of x, and clear follows
  clear<<<1, 32>>>((Vector*)x);
}

CASE(a_host_pointer_in_a_symbol) {
  int* pointer = host;
  cudaMemcpyToSymbol(lookup, &pointer, sizeof pointer);  // error host_pointer: of lookup
  follow<<<1, 32>>>();
}

CASE(a_host_pointer_in_managed_memory) {
  Vector* vector;
  cudaMallocManaged(&vector, sizeof *vector);
  *vector = {32, new int[32]};
  clear<<<1, 32>>>(vector);  // error host_pointer: must come from cudaMalloc
}

CASE(a_host_pointer_that_is_put_right) {
  Vector vector{32, host}, *copy;
  cudaMalloc(&copy, sizeof vector);
  cudaMemcpy(copy, &vector, sizeof vector, cudaMemcpyHostToDevice);
  cudaMemcpy(&copy->values, &x, sizeof x, cudaMemcpyHostToDevice);
  clear<<<1, 32>>>(copy);
}
