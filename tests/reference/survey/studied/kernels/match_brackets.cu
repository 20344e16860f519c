// The position of the first bracket in each line that closes the wrong thing, or the line's length.
__global__ void with_stack(const char* text, int* fault, int n, int length) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  char stack[64];
  int top = 0;
  for (int k = 0; k < length; k++) {
    char c = text[i * length + k];
    if (c == '(' || c == '[' || c == '{') {
      stack[top++] = c;
    } else if (c == ')' || c == ']' || c == '}') {
      char wanted = c == ')' ? '(' : c == ']' ? '[' : '{';
      if (top == 0 || stack[--top] != wanted) {
        fault[i] = k;
        return;
      }
    }
  }
  fault[i] = length;
}

__global__ void stack_in_bits(const unsigned* text, int* fault, int n, int length) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  unsigned long long stack = 0;
  int first = length;
  for (int w = 0; w < length / 4 && first == length; ++w) {
    unsigned word = text[i * (length / 4) + w];
    for (int k = 0; k < 4; ++k, word >>= 8) {
      int c = word & 255, opens = (c == '(') + 2 * (c == '[') + 3 * (c == '{');
      int closes = (c == ')') + 2 * (c == ']') + 3 * (c == '}');
      if (closes && closes != (stack & 3)) first = min(first, 4 * w + k);
      stack = opens ? stack << 2 | opens : closes ? stack >> 2 : stack;
    }
  }
  fault[i] = first;
}
