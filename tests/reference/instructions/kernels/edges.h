// Each kernel tries instructions on every pair of 32 edge values: 32 blocks of 32 threads, one pair
// for each thread. Every instruction fills one row of 1,024 results.
#pragma once

typedef unsigned short u16;
typedef unsigned int u32;
typedef unsigned long long u64;

__device__ u64 integers[32] = {0,
                               1,
                               2,
                               3,
                               5,
                               7,
                               8,
                               15,
                               16,
                               31,
                               32,
                               33,
                               63,
                               64,
                               0x7f,
                               0x80,
                               0xff,
                               0x7fff,
                               0x8000,
                               0xffff,
                               0x00800001,
                               0x7fffffff,
                               0x80000000,
                               0xffffffff,
                               0x12345678,
                               0x1deadbeef,
                               0x7fffffffffffffff,
                               0x8000000000000000,
                               ~0ull,
                               ~1ull,
                               ~6ull,
                               0xfedcba9876543210};
__device__ u32 floats[32] = {0,          0x80000000, 1,          0x807fffff, 0x00800000, 0x00800001, 0x3f800000,
                             0xbf800000, 0x3f800001, 0x3f7fffff, 0x3f000000, 0x3fc00000, 0x40200000, 0xc0600000,
                             0x40490fdb, 0x3eaaaaab, 0x33800000, 0x33000001, 0x477fe000, 0x477ff000, 0x4b800001,
                             0x4f000000, 0xcf000001, 0x4f800000, 0x5f000000, 0x7f7fffff, 0xff7fffff, 0x7f800000,
                             0xff800000, 0x7fc00000, 0xffa12345, 0x3f808000};
__device__ u64 doubles[32] = {0,
                              0x8000000000000000,
                              1,
                              0x800fffffffffffff,
                              0x0010000000000000,
                              0x3ff0000000000000,
                              0xbff0000000000000,
                              0x3ff0000000000001,
                              0x3fefffffffffffff,
                              0x3fe0000000000000,
                              0x3ff8000000000000,
                              0x4004000000000000,
                              0xc00c000000000000,
                              0x400921fb54442d18,
                              0x3fd5555555555555,
                              0x3ca0000000000000,
                              0x3ff0000010000000,
                              0x36a0000000000001,
                              0x380fffffffffffff,
                              0x40effe0000000000,
                              0x41e0000000000000,
                              0xc1e0000000200000,
                              0x41f0000000000000,
                              0x43e0000000000000,
                              0x43f0000000000000,
                              0x47effffff0000000,
                              0x7fefffffffffffff,
                              0xffefffffffffffff,
                              0x7ff0000000000000,
                              0xfff0000000000000,
                              0x7ff8000000000000,
                              0xfff4123456789abc};
__device__ u16 halves[32] = {0,      0x8000, 1,      0x83ff, 0x0400, 0x007f, 0x0080, 0x3c00, 0xbc00, 0x3c01, 0x3bff,
                             0x3800, 0x3e00, 0x4100, 0xc300, 0x4248, 0x3555, 0x3f80, 0xbf80, 0x3f81, 0x1000, 0x6801,
                             0x7bff, 0xfbff, 0x7c00, 0xfc00, 0x7e00, 0x7f7f, 0x7f80, 0xff80, 0x7fc0, 0xfd23};

struct Rows {
  u64* next;
  __device__ Rows(u64* out) : next(out + blockIdx.x * 32 + threadIdx.x) {}
  __device__ void add(u64 bits) { *next = bits, next += 1024; }
};

// The operands, as bits of each width: h for 16, r for 32 and l for 64.
#define OPERANDS(narrow, middle, wide)                                 \
  Rows rows(out);                                                      \
  const int i = blockIdx.x, j = threadIdx.x, k = (i * 5 + j * 3) % 32; \
  u16 h, ha = narrow(i), hb = narrow(j), hc = narrow(k);               \
  u32 r, ra = middle(i), rb = middle(j), rc = middle(k);               \
  u64 l, la = wide(i), lb = wide(j), lc = wide(k);                     \
  (void)h, (void)ha, (void)hb, (void)hc, (void)r, (void)ra, (void)rb, (void)rc, (void)l, (void)la, (void)lb, (void)lc
#define INTEGER(n) integers[n]
#define HALF(n) halves[n]
#define HALF_PAIR(n) (halves[n] | halves[(n * 7 + 3) % 32] << 16)
#define FLOAT(n) floats[n]
#define DOUBLE(n) doubles[n]

// `to` and the others are widths.
#define TRY(text, to, x, y, z)                                       \
  {                                                                  \
    asm volatile(text : "=" #to(to) : #x(x##a), #y(y##b), #z(z##c)); \
    rows.add(to);                                                    \
  }
#define ONE(name, to, x) TRY(name " %0, %1;", to, x, r, r)
#define TWO(name, to, x) TRY(name " %0, %1, %2;", to, x, x, r)
#define THREE(name, to, x) TRY(name " %0, %1, %2, %3;", to, x, x, x)
#define TEST(name, operands, x) TRY("{ .reg .pred p; " name " p, " operands "; selp.u32 %0, 1, 0, p; }", r, x, x, r)
#define ROUNDED(TRY_AS, name, type, to, x) \
  TRY_AS(name ".rn" type, to, x)           \
  TRY_AS(name ".rz" type, to, x) TRY_AS(name ".rm" type, to, x) TRY_AS(name ".rp" type, to, x)
#define TO_WHOLE(type, to, x) \
  ONE("cvt.rni" type, to, x) ONE("cvt.rzi" type, to, x) ONE("cvt.rmi" type, to, x) ONE("cvt.rpi" type, to, x)
