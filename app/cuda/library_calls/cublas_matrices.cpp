// BLAS's levels 2 and 3. Nearly each is C = alpha * op(A) * op(B) + beta * C, for some shapes and types.
#include "app/cuda/costs.h"
#include "app/cuda/library_calls/products.h"

namespace warploom::runtime {
namespace {

// `rows` and `columns` are those of op(X).
Operand operand_at(const char* name, Address address, Element element, int operation, int rows, int columns,
                   int leading) {
  if (operation != CUBLAS_OP_N) std::swap(rows, columns);
  return {{name, address, element, rows, columns, leading}, operation != CUBLAS_OP_N};
}

struct Batch {
  int count = 1;
  std::array<int64_t, 3> strides{};  // elements from one A, B and C to the next
  bool has_pointers = false;         // A, B and C are then arrays of them, on the device
};

// What every gemm takes. `routine` and `positions`, of lda, ldb and ldc, are for the line about a bad parameter.
struct Gemm {
  std::string routine;
  std::array<int, 3> positions;
  int transa, transb, m, n, k;
  Address alpha, a;
  int lda;
  Address b;
  int ldb;
  Address beta, c;
  int ldc;
};

void gemm(const Blas& blas, const Gemm& it, const GemmTypes& types, const Batch& batch = {}) {
  Product first{operand_at("A", it.a, types.inputs, it.transa, it.m, it.k, it.lda),
                operand_at("B", it.b, types.inputs, it.transb, it.k, it.n, it.ldb),
                operand_at("C", it.c, types.output, CUBLAS_OP_N, it.m, it.n, it.ldc)};
  blas.require(is_an_operation(it.transa), it.routine, 1, "transa");
  blas.require(is_an_operation(it.transb), it.routine, 2, "transb");
  blas.require(it.m >= 0, it.routine, 3, "m");
  blas.require(it.n >= 0, it.routine, 4, "n");
  blas.require(it.k >= 0, it.routine, 5, "k");
  blas.require(first.a.fits(), it.routine, it.positions[0], "lda");
  blas.require(first.b.fits(), it.routine, it.positions[1], "ldb");
  blas.require(first.c.fits(), it.routine, it.positions[2], "ldc");
  blas.require(batch.count >= 0, it.routine, it.positions[2] + 1, "batchCount");
  first.alpha = blas.factor("alpha", it.alpha, types.factors);
  first.beta = blas.factor("beta", it.beta, types.factors);
  first.arithmetic = arithmetic_for(blas.runtime.gpu, types.inputs,
                                    types.may_use_tf32 || blas.settings.math == CUBLAS_TF32_TENSOR_OP_MATH);
  const Message label =
      batch.count == 1 ? label_of_sizes({it.m, it.n, it.k}) : label_of_sizes({batch.count, it.m, it.n, it.k});
  blas.give(costs::kLibraryProduct, label, [first, batch](LibraryWork& work) {
    for (int64_t number = 0; number < batch.count; ++number) {
      Product one = first;
      for (int i = 0; Matrix* matrix : {&one.a.stored, &one.b.stored, &one.c.stored}) {
        // A double holds any address exactly.
        const Matrix pointer = vector_at(matrix->name, matrix->address + number * sizeof(Address), Element::u64, 1, 1);
        matrix->address = batch.has_pointers
                              ? Address(work.read(pointer).cells.front())
                              : matrix->address + number * batch.strides[i++] * bytes_of(matrix->element);
      }
      one.perform(work);
    }
  });
}

template <Element kElement>
std::string routine_named(std::string_view rest) {
  return (kElement == Element::f32 ? "S" : kElement == Element::f64 ? "D" : "H") + std::string(rest);
}

template <Element kElement>
void plain_gemm(const Blas& blas, int transa, int transb, int m, int n, int k, Address alpha, Address a, int lda,
                Address b, int ldb, Address beta, Address c, int ldc) {
  gemm(blas,
       {routine_named<kElement>("GEMM "), {8, 10, 13}, transa, transb, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc},
       {kElement, kElement, kElement});
}

template <Element kElement>
void batched_gemm(const Blas& blas, int transa, int transb, int m, int n, int k, Address alpha, Address a, int lda,
                  Address b, int ldb, Address beta, Address c, int ldc, int count) {
  gemm(blas, {"", {}, transa, transb, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc}, {kElement, kElement, kElement},
       {.count = count, .has_pointers = true});
}

template <Element kElement>
void strided_gemm(const Blas& blas, int transa, int transb, int m, int n, int k, Address alpha, Address a, int lda,
                  int64_t stride_a, Address b, int ldb, int64_t stride_b, Address beta, Address c, int ldc,
                  int64_t stride_c, int count) {
  gemm(blas,
       {routine_named<kElement>("gemmStridedBatched"),
        {8, 10, 13},
        transa,
        transb,
        m,
        n,
        k,
        alpha,
        a,
        lda,
        b,
        ldb,
        beta,
        c,
        ldc},
       {kElement, kElement, kElement}, {count, {stride_a, stride_b, stride_c}});
}

void add_typed_gemms(BlasCalls& calls) {
  calls.add("cublasGemmEx", [](const Blas& blas, int transa, int transb, int m, int n, int k, Address alpha, Address a,
                               int a_type, int lda, Address b, int b_type, int ldb, Address beta, Address c, int c_type,
                               int ldc, int compute, int /*algorithm*/) {
    gemm(blas, {"GEMM_EX ", {9, 12, 16}, transa, transb, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc},
         checked_types(a_type, b_type, c_type, compute));
  });
  calls.add("cublasSgemmEx",
            [](const Blas& blas, int transa, int transb, int m, int n, int k, Address alpha, Address a, int a_type,
               int lda, Address b, int b_type, int ldb, Address beta, Address c, int c_type, int ldc) {
              gemm(blas, {"", {}, transa, transb, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc},
                   checked_types(a_type, b_type, c_type, CUBLAS_COMPUTE_32F));
            });
  calls.add("cublasGemmBatchedEx", [](const Blas& blas, int transa, int transb, int m, int n, int k, Address alpha,
                                      Address a, int a_type, int lda, Address b, int b_type, int ldb, Address beta,
                                      Address c, int c_type, int ldc, int count, int compute, int /*algorithm*/) {
    gemm(blas, {"", {}, transa, transb, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc},
         checked_types(a_type, b_type, c_type, compute), {.count = count, .has_pointers = true});
  });
  calls.add("cublasGemmStridedBatchedEx",
            [](const Blas& blas, int transa, int transb, int m, int n, int k, Address alpha, Address a, int a_type,
               int lda, int64_t stride_a, Address b, int b_type, int ldb, int64_t stride_b, Address beta, Address c,
               int c_type, int ldc, int64_t stride_c, int count, int compute, int /*algorithm*/) {
              gemm(blas, {"", {}, transa, transb, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc},
                   checked_types(a_type, b_type, c_type, compute), {count, {stride_a, stride_b, stride_c}});
            });
}

void give_product(const Blas& blas, int m, int n, const Product& product) {
  if (m > 0 && n > 0)
    blas.give(costs::kLaunch, label_of_sizes({m, n}), [=](LibraryWork& work) { product.perform(work); });
}

constexpr Arithmetic plain_arithmetic(Element element) {
  return element == Element::f64 ? Arithmetic::fp64 : Arithmetic::fp32;
}

// As rows: y = alpha * x * transposed(op(A)) + beta * y.
template <Element kElement>
void gemv(const Blas& blas, int trans, int m, int n, Address alpha, Address a, int lda, Address x, int incx,
          Address beta, Address y, int incy) {
  const bool is_plain = trans == CUBLAS_OP_N;
  const Operand matrix{{"A", a, kElement, m, n, lda}, is_plain};
  blas.require(is_an_operation(trans), "", 1, "trans");
  blas.require(m >= 0 && n >= 0, "", 2, m < 0 ? "m" : "n");
  blas.require(matrix.fits(), "", 6, "lda");
  give_product(blas, m, n,
               {{vector_at("x", x, kElement, is_plain ? n : m, incx)},
                matrix,
                {vector_at("y", y, kElement, is_plain ? m : n, incy)},
                blas.factor("alpha", alpha, kElement),
                blas.factor("beta", beta, kElement),
                plain_arithmetic(kElement)});
}

template <Element kElement>
void ger(const Blas& blas, int m, int n, Address alpha, Address x, int incx, Address y, int incy, Address a, int lda) {
  const std::string routine = routine_named<kElement>("GER  ");
  const Operand matrix{{"A", a, kElement, m, n, lda}};
  blas.require(m >= 0, routine, 1, "m");
  blas.require(n >= 0, routine, 2, "n");
  blas.require(matrix.fits(), routine, 9, "lda");
  give_product(blas, m, n,
               {{vector_at("x", x, kElement, m, incx), true},
                {vector_at("y", y, kElement, n, incy)},
                matrix,
                blas.factor("alpha", alpha, kElement),
                {1},
                plain_arithmetic(kElement)});
}

// C = alpha * op(A) + beta * op(B)
template <Element kElement>
void geam(const Blas& blas, int transa, int transb, int m, int n, Address alpha, Address a, int lda, Address beta,
          Address b, int ldb, Address c, int ldc) {
  const std::string routine = routine_named<kElement>("GEAM ");
  const Product it{operand_at("A", a, kElement, transa, m, n, lda), operand_at("B", b, kElement, transb, m, n, ldb),
                   operand_at("C", c, kElement, CUBLAS_OP_N, m, n, ldc), blas.factor("alpha", alpha, kElement),
                   blas.factor("beta", beta, kElement)};
  blas.require(is_an_operation(transa), routine, 1, "transa");
  blas.require(is_an_operation(transb), routine, 2, "transb");
  blas.require(m >= 0, routine, 3, "m");
  blas.require(n >= 0, routine, 4, "n");
  blas.require(it.a.fits(), routine, 7, "lda");
  blas.require(it.b.fits(), routine, 10, "ldb");
  blas.require(it.c.fits(), routine, 12, "ldc");
  blas.give(costs::kLaunch, label_of_sizes({m, n}), [=](LibraryWork& work) {
    Dense sum{m, n};
    add_scaled(sum, it.alpha.in(work), [&] { return it.a.read(work); });
    add_scaled(sum, it.beta.in(work), [&] { return it.b.read(work); });
    work.write(it.c.stored, sum.cells);
  });
}

}  // namespace

void add_matrix_calls(BlasCalls& calls) {
  using enum Element;
  calls.add("cublasSgemv", gemv<f32>);
  calls.add("cublasDgemv", gemv<f64>);
  calls.add("cublasSger", ger<f32>);
  calls.add("cublasDger", ger<f64>);
  calls.add("cublasSgeam", geam<f32>);
  calls.add("cublasDgeam", geam<f64>);
  calls.add("cublasHgemm", plain_gemm<f16>);
  calls.add("cublasSgemm", plain_gemm<f32>);
  calls.add("cublasDgemm", plain_gemm<f64>);
  calls.add("cublasHgemmBatched", batched_gemm<f16>);
  calls.add("cublasSgemmBatched", batched_gemm<f32>);
  calls.add("cublasDgemmBatched", batched_gemm<f64>);
  calls.add("cublasHgemmStridedBatched", strided_gemm<f16>);
  calls.add("cublasSgemmStridedBatched", strided_gemm<f32>);
  calls.add("cublasDgemmStridedBatched", strided_gemm<f64>);
  add_typed_gemms(calls);
}

}  // namespace warploom::runtime
