// Arithmetic for which ptxas writes branches and subroutines of its own.

#define EACH(name, type, value)                                        \
    __global__ void name(const int* in, int* out, int n) {             \
        type sum = 0;                                                  \
        for (int k = 0; k < n; ++k) {                                  \
            const type a = in[k * 64 + threadIdx.x] + 1, b = k + 3;    \
            sum += value;                                              \
        }                                                              \
        out[threadIdx.x] = sum;                                        \
    }

EACH(int_quotient, int, a / b)
EACH(long_remainder, long long, (a << 33) % b % 1000)
EACH(long_of_either_size, unsigned long long, (a % 3 == 0 ? a << 35 : a) / b % 1000)
EACH(float_quotient, float, a / b)
EACH(float_quotient_of_zero, float, (a - a * (threadIdx.x % 4 == 0)) / b)
EACH(float_reciprocal, float, 1 / a + b)
EACH(float_root, float, sqrtf(a + b))
EACH(float_root_of_zero, float, sqrtf(a * (threadIdx.x % 4) * b))
EACH(double_quotient, double, a / b)
EACH(double_quotient_of_zero, double, (a - a * (threadIdx.x % 4 == 0)) / b)
EACH(double_root, double, sqrt(a + b))
EACH(double_root_of_zero, double, sqrt(a * (threadIdx.x % 4) * b))
EACH(double_reciprocal, double, 1 / a + b)
EACH(float_remainder, float, fmodf(a, b))
