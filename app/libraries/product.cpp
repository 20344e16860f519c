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

Dense product(const Dense& left, const Dense& right) {
  Dense result{left.rows, right.columns};
  view_of(result).noalias() = view_of(left) * view_of(right);
  return result;
}

}  // namespace warploom::libraries
