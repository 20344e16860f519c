#include "app/libraries/product.h"

#include <Eigen/Core>

namespace warploom::libraries {
namespace {

auto view_of(Dense& it) { return Eigen::MatrixXd::Map(it.cells.data(), it.rows, it.columns); }
auto view_of(const Dense& it) { return Eigen::MatrixXd::Map(it.cells.data(), it.rows, it.columns); }

}  // namespace

Dense transposed(const Dense& matrix) {
  Dense result{matrix.columns, matrix.rows};
  view_of(result) = view_of(matrix).transpose();
  return result;
}

Dense Multiplier::product(Dense left, Dense right) {
  if (left != left_ || right != right_) {
    left_ = std::move(left);
    right_ = std::move(right);
    product_ = {left_.rows, right_.columns};
    view_of(product_).noalias() = view_of(left_) * view_of(right_);
  }
  return product_;
}

}  // namespace warploom::libraries
