// BLAS's level 1. With no elements each does nothing, and so does one on a single vector whose step is not positive.
#include <cmath>
#include <numeric>

#include "app/cuda/costs.h"
#include "app/cuda/library_calls/cublas.h"

namespace warploom::runtime {
namespace {

using Cells = std::vector<double>;

Message label_of_vectors(int count) { return {"library.elements"_id, {{"count", std::max(count, 0)}}}; }

// The host waits for a result that it is to have itself.
void give_result(const Blas& blas, int count, Address result, Element element,
                 const std::function<double(LibraryWork&)>& work_out) {
  Runtime& runtime = blas.runtime;
  if (blas.settings.pointers == CUBLAS_POINTER_MODE_DEVICE) {
    return blas.give(costs::kLaunch, label_of_vectors(count), [=](LibraryWork& work) {
      work.write(vector_at("result", result, element, 1, 1), Cells{work_out(work)});
    });
  }
  const int stream = runtime.stream(blas.settings.stream).number;
  runtime.captures.forbid_in(stream);
  Cells number{0};
  blas.give(costs::kLibraryProduct, label_of_vectors(count), [&](LibraryWork& work) { number[0] = work_out(work); });
  runtime.wait_for(runtime.timeline.end_of(stream));
  std::array<std::byte, sizeof(double)> bytes{};
  store_elements(element, number, bytes.data());
  for (int i = 0; i < bytes_of(element); ++i) runtime.give(Pointer<std::byte>{result} + i, bytes[i]);
}

template <Element kElement>
void axpy(const Blas& blas, int n, Address alpha, Address x, int incx, Address y, int incy) {
  blas.give(costs::kLaunch, label_of_vectors(n),
            [=, factor = blas.factor("alpha", alpha, kElement)](LibraryWork& work) {
              const Cells xs = work.read(vector_at("x", x, kElement, n, incx)).cells;
              Cells ys = work.read(vector_at("y", y, kElement, n, incy)).cells;
              std::ranges::transform(xs, ys, ys.begin(),
                                     [a = factor.in(work)](double u, double v) { return std::fma(a, u, v); });
              work.write(vector_at("y", y, kElement, n, incy), ys);
            });
}

template <Element kElement>
void scal(const Blas& blas, int n, Address alpha, Address x, int incx) {
  const Matrix vector = vector_at("x", x, kElement, incx > 0 ? n : 0, incx);
  blas.give(costs::kLaunch, label_of_vectors(n),
            [=, factor = blas.factor("alpha", alpha, kElement)](LibraryWork& work) {
              Cells xs = work.read(vector).cells;
              std::ranges::transform(xs, xs.begin(), [a = factor.in(work)](double u) { return a * u; });
              work.write(vector, xs);
            });
}

template <Element kElement, bool kSwaps>
void copy_or_swap(const Blas& blas, int n, Address x, int incx, Address y, int incy) {
  const Matrix first = vector_at("x", x, kElement, n, incx);
  const Matrix second = vector_at("y", y, kElement, n, incy);
  blas.give(costs::kLaunch, label_of_vectors(n), [=](LibraryWork& work) {
    const Cells xs = work.read(first).cells;
    if (kSwaps) work.write(first, work.read(second).cells);
    work.write(second, xs);
  });
}

template <Element kElement>
void dot(const Blas& blas, int n, Address x, int incx, Address y, int incy, Address result) {
  give_result(blas, n, result, kElement, [=](LibraryWork& work) {
    const Cells xs = work.read(vector_at("x", x, kElement, n, incx)).cells;
    return std::inner_product(xs.begin(), xs.end(), work.read(vector_at("y", y, kElement, n, incy)).cells.begin(), 0.0);
  });
}

// Each of these takes the sizes of a vector's elements. Positions count from 1, as in Fortran.
double length_of(const Cells& sizes) {
  return std::sqrt(std::inner_product(sizes.begin(), sizes.end(), sizes.begin(), 0.0));
}
double sum_of(const Cells& sizes) { return std::accumulate(sizes.begin(), sizes.end(), 0.0); }
double position_of_most(const Cells& sizes) { return double(std::ranges::max_element(sizes) - sizes.begin() + 1); }
double position_of_least(const Cells& sizes) { return double(std::ranges::min_element(sizes) - sizes.begin() + 1); }

template <Element kElement, double (*kMeasure)(const Cells&), Element kResult = kElement>
void measure(const Blas& blas, int n, Address x, int incx, Address result) {
  give_result(blas, n, result, kResult, [=](LibraryWork& work) {
    Cells sizes = work.read(vector_at("x", x, kElement, incx > 0 ? n : 0, incx)).cells;
    for (double& it : sizes) it = std::abs(it);
    return sizes.empty() ? 0 : kMeasure(sizes);
  });
}

}  // namespace

void add_vector_calls(BlasCalls& calls) {
  using enum Element;
  calls.add("cublasSaxpy", axpy<f32>);
  calls.add("cublasDaxpy", axpy<f64>);
  calls.add("cublasSscal", scal<f32>);
  calls.add("cublasDscal", scal<f64>);
  calls.add("cublasScopy", copy_or_swap<f32, false>);
  calls.add("cublasDcopy", copy_or_swap<f64, false>);
  calls.add("cublasSswap", copy_or_swap<f32, true>);
  calls.add("cublasDswap", copy_or_swap<f64, true>);
  calls.add("cublasSdot", dot<f32>);
  calls.add("cublasDdot", dot<f64>);
  calls.add("cublasSnrm2", measure<f32, length_of>);
  calls.add("cublasDnrm2", measure<f64, length_of>);
  calls.add("cublasSasum", measure<f32, sum_of>);
  calls.add("cublasDasum", measure<f64, sum_of>);
  calls.add("cublasIsamax", measure<f32, position_of_most, i32>);
  calls.add("cublasIdamax", measure<f64, position_of_most, i32>);
  calls.add("cublasIsamin", measure<f32, position_of_least, i32>);
  calls.add("cublasIdamin", measure<f64, position_of_least, i32>);
}

}  // namespace warploom::runtime
