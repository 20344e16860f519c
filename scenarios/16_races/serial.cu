// Each number needs the two before it.
__global__ void fibonacci(int* fib, int n) {
  for (int i = 2; i < n; ++i)
    fib[i] = fib[i - 1] + fib[i - 2];
}
