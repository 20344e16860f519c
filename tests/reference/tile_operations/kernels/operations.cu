// Every kind of operation that cuda_tile.h offers, on tiles of 64 cells. Each result fills one row.
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_fp8.h>
#include <cuda_tile.h>
namespace ct = cuda::tiles;
using namespace ct::literals;

template <typename T, size_t... Sizes>
using Tile = ct::tile<T, ct::shape<Sizes...>>;

#define START auto cell = ct::iota<Tile<int, 64>>(); auto next = out + cell
#define ROW(...) ct::store(next, ct::element_cast<Out>(ct::reshape(__VA_ARGS__, ct::shape<64>{}))), next = next + 64
#define SPREAD(...) ROW(ct::broadcast(__VA_ARGS__, ct::shape<8, 8>{}))

template <typename T>
__tile__ void integers_of(const int* in, long long*& out) {
    using Out = long long;
    START;
    auto a = ct::element_cast<T>(ct::load(in + cell)), b = ct::element_cast<T>(ct::load(in + 64 + cell));
    auto divisor = ct::select(b == T(0) || b == T(-1), ct::full<Tile<T, 64>>(T(3)), b), shift = b & T(7);
    auto x = a % T(11), y = b % T(11);  // signed overflow is undefined
    ROW(x + y), ROW(x - y), ROW(x * y), ROW(a / divisor), ROW(a % divisor), ROW(ct::ceildiv(a, divisor)), ROW(ct::floordiv(a, divisor));
    ROW(a & b), ROW(a | b), ROW(a ^ b), ROW(~a), ROW(-x), ROW((a & T(7)) << (b & T(3))), ROW(a >> shift), ROW(ct::max(a, b)), ROW(ct::min(a, b));
    ROW(a < b), ROW(a >= b), ROW(a != b), ROW(ct::element_cast<float>(a));
    out += 20 * 64;
}

__tile_global__ void integers(const int* in, long long* out) {
    integers_of<int>(in, out), integers_of<unsigned>(in, out), integers_of<signed char>(in, out), integers_of<long long>(in, out);
    using Out = long long;
    START;
    auto a = ct::load(in + cell);
    ROW(ct::abs(a)), ROW(ct::mulhi(ct::element_cast<unsigned>(a), 0x9e3779b9u));
}

template <typename T>
__tile__ void reals_of(const float* in, double*& out) {
    using Out = double;
    START;
    auto a = ct::element_cast<T>(ct::load(in + cell) / 7.0f), b = ct::element_cast<T>(ct::load(in + 64 + cell) / 3.0f + 0.1f);
    ROW(a + b), ROW(a - b), ROW(a * b), ROW(ct::fma(a, b, a)), ROW(-a), ROW(ct::abs(a)), ROW(ct::max(a, b)), ROW(ct::min(a, b));
    ROW(ct::floor(a)), ROW(ct::ceil(a)), ROW(a < b), ROW(a != b), ROW(ct::element_cast<int>(a)), ROW(a / b), ROW(ct::sqrt(ct::abs(a)));
    out += 15 * 64;
}

__tile_global__ void reals(const float* in, double* out) {
    reals_of<float>(in, out), reals_of<double>(in, out), reals_of<__half>(in, out), reals_of<__nv_bfloat16>(in, out);
    using Out = double;
    START;
    auto a = ct::load(in + cell) / 7.0f;
    ROW(ct::add(a, 0.1f, ct::round_toward_zero_t{})), ROW(ct::mul(a, 0.1f, ct::round_toward_positive_t{}));
    ROW(ct::element_cast<float>(ct::element_cast<__nv_fp8_e4m3>(a))), ROW(ct::element_cast<float>(ct::element_cast<__nv_fp8_e5m2>(a)));
    ROW(ct::element_bitcast<int>(a)), ROW(ct::isnan(ct::sqrt(a))), ROW(ct::isinf(1.0f / ct::floor(a)));
}

// Each function has a buffer of its own, since their last bits are the hardware's and only sums can be compared.
__tile_global__ void functions(const float* in, float* exp, float* exp2, float* log, float* log2, float* pow, float* rsqrt, float* sin, float* cos,
                               float* tan, float* sinh, float* cosh, float* tanh, float* atan2, float* remainder) {
    auto cell = ct::iota<Tile<int, 64>>();
    auto a = ct::load(in + cell) / 50.0f + 0.02f;
    ct::store(exp + cell, ct::exp(a)), ct::store(exp2 + cell, ct::exp2(a)), ct::store(log + cell, ct::log(a)), ct::store(log2 + cell, ct::log2(a));
    ct::store(pow + cell, ct::pow(a, 1.5f)), ct::store(rsqrt + cell, ct::rsqrt(a)), ct::store(sin + cell, ct::sin(a)), ct::store(cos + cell, ct::cos(a));
    ct::store(tan + cell, ct::tan(a)), ct::store(sinh + cell, ct::sinh(a)), ct::store(cosh + cell, ct::cosh(a)), ct::store(tanh + cell, ct::tanh(a));
    ct::store(atan2 + cell, ct::atan2(a, 0.7f)), ct::store(remainder + cell, ct::remainder(a, 0.37f));
}

__tile_global__ void shapes(const int* in, int* out) {
    using Out = int;
    START;
    auto flat = ct::load(in + cell);
    auto square = ct::reshape(flat, ct::shape<8, 8>{});
    auto box = ct::reshape(flat, ct::shape<2, 4, 8>{});
    auto upper = ct::extract(square, ct::shape<4, 8>{}, 0, 0), lower = ct::extract(square, ct::shape<4, 8>{}, 1, 0);
    ROW(ct::transpose(square)), ROW(ct::permute(box, ct::dimension_map<2, 0, 1>{})), ROW(ct::cat(lower, upper, 0_ic)), ROW(ct::cat(lower, upper, 1_ic));
    SPREAD(ct::extract(square, ct::shape<8, 1>{}, 0, in[0] & 7)), SPREAD(ct::extract(square, ct::shape<1, 8>{}, 5, 0));
    SPREAD(ct::sum(square, 0_ic)), SPREAD(ct::prod(square, 1_ic)), SPREAD(ct::reduce_max(square, 1_ic)), SPREAD(ct::reduce_min(square, 0_ic));
    SPREAD(ct::reduce_bitand(square | 5, 0_ic)), SPREAD(ct::reduce_bitor(square, 1_ic)), SPREAD(ct::reduce_bitxor(square, 1_ic));
    SPREAD(ct::any_of(square > 40, 1_ic)), SPREAD(ct::all_of(square > -40, 0_ic));
    ROW(ct::partial_sum(square, 0_ic)), ROW(ct::partial_prod(box, 1_ic));
    ROW(ct::partial_sum(square, 1_ic, ct::scan_direction_constant<ct::scan_direction::backward>{}));
}

template <typename In, typename Total, typename Values>
__tile__ auto product_of(Values values) {
    auto a = ct::element_cast<In>(ct::reshape(values, ct::shape<8, 16>{}));
    auto b = ct::element_cast<In>(ct::reshape(values, ct::shape<16, 8>{}));
    return ct::mma(a, b, ct::ones<Tile<Total, 8, 8>>());
}

__tile_global__ void matrices(const int* in, float* out) {
    using Out = float;
    START;
    auto values = ct::load(in + ct::iota<Tile<int, 128>>());
    auto reals = ct::element_cast<float>(values);
    ROW(product_of<float, float>(reals)), ROW(product_of<double, double>(reals)), ROW(product_of<__half, float>(reals));
    ROW(product_of<__half, __half>(reals)), ROW(product_of<__nv_bfloat16, float>(reals)), ROW(product_of<signed char, int>(values));
    ROW(product_of<unsigned char, int>(values)), ROW(ct::matmul(ct::reshape(reals, ct::shape<4, 4, 8>{}), ct::reshape(reals, ct::shape<4, 8, 4>{})));
}

__tile_global__ void views(const float* in, float* out, float* ragged, int rows, int columns) {
    using Out = float;
    START;
    ct::tensor_span array{in, ct::extents{rows, columns}};
    ct::partition_view parts{array, ct::shape<8, 8>{}};
    ct::strided_view windows{array, ct::shape<8, 8>{}, ct::strides<unsigned, 2, 3>{}};
    ct::gather_scatter_view picked{array, ct::shape<8, 8>{}, 0_ic};
    ROW(parts.load(0, 1)), ROW(parts.load_masked(1, 2)), ROW(parts.load_masked<ct::view_padding::negative_inf>(1, 1));
    ROW(windows.load(1, 2)), ROW(windows.load_masked(4, 5)), ROW(picked.load_masked(ct::iota<Tile<int, 8>>() * 5 % 13, 3));
    ROW(ct::load_masked(in + cell * 5, cell * 5 < rows * columns, -1.0f));
    ct::partition_view{ct::tensor_span{ragged, ct::extents{rows, columns}}, ct::shape<8, 8>{}}.store_masked(parts.load(0, 0), 1, 2);
    ct::store_masked(ragged + 63 - cell, ct::element_cast<float>(cell), cell % 3 == 0);
}

__tile_global__ void atomics(const int* in, int* out, float* sums) {
    using Out = int;
    START;
    constexpr ct::memory_order_relaxed_t relaxed;
    auto a = ct::load(in + cell), b = ct::load(in + 64 + cell);
#define UPDATE(...) ct::store(next, a), ct::store(next + 64, __VA_ARGS__), next = next + 128
    UPDATE(ct::atomic_add(next, b, relaxed)), UPDATE(ct::atomic_sub(next, b, relaxed)), UPDATE(ct::atomic_and(next, b, relaxed));
    UPDATE(ct::atomic_or(next, b, relaxed)), UPDATE(ct::atomic_xor(next, b, relaxed)), UPDATE(ct::atomic_max(next, b, relaxed));
    UPDATE(ct::atomic_min(next, b, relaxed)), UPDATE(ct::atomic_xchg(next, b, relaxed));
    UPDATE(ct::atomic_compare_exchange(next, ct::select(cell % 2 == 0, a, b), b + 1, relaxed));
    ct::atomic_add_masked(sums + cell % 4, ct::element_cast<float>(a), cell > 9, relaxed);
    ct::partition_view{ct::tensor_span{sums + 4, ct::extents{64}}, ct::shape<64>{}}.atomic_add(ct::element_cast<float>(b), relaxed, ct::thread_scope_device_t{}, 0);
}

__tile_global__ void control(const int* in, int* out, int turns) {
    auto cell = ct::iota<Tile<int, 64>>();
    int block = ct::bid().x + ct::num_blocks().x * ct::bid().y;
    if (block == 4) return;
    auto total = ct::zeros<Tile<int, 64>>();
    for (int turn : ct::irange(1, turns, 2)) total = turn % 3 == block % 3 ? total + cell * turn : total - 1;
    for (int x = in[block] & 63; x > 1; x = x % 2 ? 3 * x + 1 : x / 2) {
        if (x == 16) break;
        if (x % 5 == 0) continue;
        total = total + x;
    }
    ct::store(ct::assume_aligned<16>(out) + block * 64 + cell, total);
}
