typedef struct {
  unsigned numRows;
  unsigned* lengths;
  unsigned* colIdx;
  float* value;
} EllMatrix;

__global__ void ell_product(EllMatrix matrix, float* x, float* y) {
  unsigned row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= matrix.numRows) return;
  float sum = 0;
  for (unsigned t = 0; t < matrix.lengths[row]; ++t) {
    unsigned at = t * matrix.numRows + row;
    sum += x[matrix.colIdx[at]] * matrix.value[at];
  }
  y[row] = sum;
}
