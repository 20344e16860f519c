#include "app/cuda/library_calls/products.h"

#include <fmt/ranges.h>

namespace warploom::runtime {
namespace {

Element element_of_sums(int compute) {
  switch (compute) {
    case CUBLAS_COMPUTE_16F:
    case CUBLAS_COMPUTE_16F_PEDANTIC: return Element::f16;
    case CUBLAS_COMPUTE_64F:
    case CUBLAS_COMPUTE_64F_PEDANTIC: return Element::f64;
    case CUBLAS_COMPUTE_32I:
    case CUBLAS_COMPUTE_32I_PEDANTIC: return Element::i32;
    default: return Element::f32;
  }
}

}  // namespace

void add_scaled(Dense& sum, double factor, const std::function<Dense()>& read) {
  if (factor == 0) return;
  const Dense term = read();
  for (size_t i = 0; i < sum.cells.size(); ++i) sum.cells[i] += factor * term.cells[i];
}

Dense Product::sum(LibraryWork& work) const {
  Dense sum = c.is_transposed ? Dense{c.stored.columns, c.stored.rows} : Dense{c.stored.rows, c.stored.columns};
  if (sum.cells.empty()) return sum;
  add_scaled(sum, alpha.in(work), [&] {
    Dense left = a.read(work);
    work.count(arithmetic, 2.0 * double(sum.cells.size()) * double(left.columns));
    return work.product(std::move(left), b.read(work));
  });
  add_scaled(sum, beta.in(work), [&] { return c.read(work); });
  return sum;
}

Message label_of_sizes(const std::vector<int>& sizes) {
  return Message::as_is(fmt::format("{}", fmt::join(sizes, " × ")));
}

Arithmetic arithmetic_for(const Profile& gpu, Element element, bool may_use_tf32) {
  const int architecture = gpu.architecture;
  const bool is_for_data_centres = architecture == 80 || architecture == 90 || architecture == 100;
  switch (element) {
    case Element::f64: return is_for_data_centres ? Arithmetic::tensor_fp64 : Arithmetic::fp64;
    case Element::f32: return may_use_tf32 && architecture >= 80 ? Arithmetic::tensor_tf32 : Arithmetic::fp32;
    case Element::i8: return Arithmetic::tensor_int8;
    default: return Arithmetic::tensor_fp16;
  }
}

Element element_of_type(int type) {
  static const std::map<int, Element> elements{{CUDA_R_8I, Element::i8},   {CUDA_R_32I, Element::i32},
                                               {CUDA_R_16F, Element::f16}, {CUDA_R_16BF, Element::bf16},
                                               {CUDA_R_32F, Element::f32}, {CUDA_R_64F, Element::f64}};
  if (!elements.contains(type)) refuse("library.lacks_type"_id, {{"number", type}});
  return elements.at(type);
}

// The table in the manual of cublasGemmEx, without its complex numbers.
GemmTypes checked_types(int a, int b, int c, int compute) {
  using enum Element;
  constexpr auto kAllowed = std::to_array<GemmTypes>({{f16, f16, f16},
                                                      {i8, i32, i32},
                                                      {bf16, bf16, f32},
                                                      {f16, f16, f32},
                                                      {i8, f32, f32},
                                                      {bf16, f32, f32},
                                                      {f16, f32, f32},
                                                      {f32, f32, f32},
                                                      {f64, f64, f64}});
  GemmTypes types{element_of_type(a), element_of_type(c), element_of_sums(compute)};
  require_for_library(a == b && std::ranges::count(kAllowed, types) > 0, CUBLAS_STATUS_NOT_SUPPORTED,
                      "library.types"_id);
  types.may_use_tf32 = compute == CUBLAS_COMPUTE_32F_FAST_TF32 || compute == CUBLAS_COMPUTE_32F_FAST_16F ||
                       compute == CUBLAS_COMPUTE_32F_FAST_16BF;
  return types;
}

}  // namespace warploom::runtime
