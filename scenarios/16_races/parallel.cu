// Wrong: a thread for each Fibonacci number.
__global__ void fibonacci(int* fib) {
  int i = threadIdx.x + 2;
  fib[i] = fib[i - 1] + fib[i - 2];
}
