// cuBLASLt's one product, D = epilogue(alpha * op(A) * op(B) + beta * C), and the objects that describe it.
#include <cublasLt.h>

#include <numbers>

#include "app/cuda/costs.h"
#include "app/cuda/library_calls/products.h"

namespace warploom::runtime {
namespace {

// Each kind of object is a set of numbers, by NVIDIA's names for them.
using Attributes = std::map<int, int64_t>;

// One that is made has all the attributes that can be set.
Attributes new_layout(int type, uint64_t rows, uint64_t columns, int64_t leading) {
  return {{CUBLASLT_MATRIX_LAYOUT_TYPE, type},
          {CUBLASLT_MATRIX_LAYOUT_ORDER, CUBLASLT_ORDER_COL},
          {CUBLASLT_MATRIX_LAYOUT_ROWS, rows},
          {CUBLASLT_MATRIX_LAYOUT_COLS, columns},
          {CUBLASLT_MATRIX_LAYOUT_LD, leading},
          {CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT, 1},
          {CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET, 0}};
}

Attributes new_description(int compute, int factors) {
  return {{CUBLASLT_MATMUL_DESC_COMPUTE_TYPE, compute},
          {CUBLASLT_MATMUL_DESC_SCALE_TYPE, factors},
          {CUBLASLT_MATMUL_DESC_POINTER_MODE, CUBLASLT_POINTER_MODE_HOST},
          {CUBLASLT_MATMUL_DESC_TRANSA, CUBLAS_OP_N},
          {CUBLASLT_MATMUL_DESC_TRANSB, CUBLAS_OP_N},
          {CUBLASLT_MATMUL_DESC_EPILOGUE, CUBLASLT_EPILOGUE_DEFAULT},
          {CUBLASLT_MATMUL_DESC_BIAS_POINTER, 0},
          {CUBLASLT_MATMUL_DESC_BIAS_DATA_TYPE, -1},
          {CUBLASLT_MATMUL_DESC_SM_COUNT_TARGET, 0}};
}

void require_setting(bool is_there, const char* name, int64_t number) {
  if (!is_there) refuse("library.lacks_setting"_id, {{"name", name}, {"number", number}});
}

class Objects {
 public:
  void add(Runtime& runtime, Pointer<Address> handle, Attributes attributes) {
    runtime.give(handle, all_.emplace(++last_, std::move(attributes)).first->first);
  }
  void remove(Address handle) { all_.erase(handle); }

  Attributes& at(Address handle) {
    require_for_library(all_.contains(handle), CUBLAS_STATUS_INVALID_VALUE, "library.no_handle"_id);
    return all_[handle];
  }

  void set(Runtime& runtime, Address handle, int attribute, Address value, size_t bytes) {
    require_setting(at(handle).contains(attribute), "attribute", attribute);
    require_for_library(value != 0 && (bytes == 4 || bytes == 8), CUBLAS_STATUS_INVALID_VALUE,
                        {"library.bad_parameter"_id, {{"name", value == 0 ? "buf" : "sizeInBytes"}}});
    at(handle)[attribute] = sign_extend(read_bits(runtime.take_bytes(value, bytes).data(), bytes), 8 * int(bytes));
  }

 private:
  std::map<Address, Attributes> all_;
  Address last_ = 0xb1a5'1700'0000;
};

// One matrix of a batch, as a layout describes it.
struct Laid {
  Laid(const char* name, Address address, const Attributes& layout, int64_t operation = CUBLAS_OP_N)
      : type(int(layout.at(CUBLASLT_MATRIX_LAYOUT_TYPE))),
        count(layout.at(CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT)),
        stride(layout.at(CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET)),
        rows(layout.at(CUBLASLT_MATRIX_LAYOUT_ROWS)),
        columns(layout.at(CUBLASLT_MATRIX_LAYOUT_COLS)) {
    const int64_t order = layout.at(CUBLASLT_MATRIX_LAYOUT_ORDER);
    require_setting(order == CUBLASLT_ORDER_COL || order == CUBLASLT_ORDER_ROW, "cublasLtOrder_t", order);
    const bool is_by_rows = order == CUBLASLT_ORDER_ROW;
    first = {{name, address, element_of_type(type), is_by_rows ? columns : rows, is_by_rows ? rows : columns,
              layout.at(CUBLASLT_MATRIX_LAYOUT_LD)},
             is_by_rows != (operation != CUBLAS_OP_N)};
    if (operation != CUBLAS_OP_N) std::swap(rows, columns);
    require_for_library(first.fits(), CUBLAS_STATUS_INVALID_VALUE, {"library.small_leading"_id, {{"name", "ld"}}});
  }

  Operand operator[](int64_t number) const {
    Operand it = first;
    it.stored.address += number * stride * bytes_of(it.stored.element);
    return it;
  }

  int type;
  int64_t count;
  int64_t stride;
  int64_t rows;  // after the operation
  int64_t columns;
  Operand first;
};

struct Epilogue {
  int64_t steps;
  Matrix bias;

  void apply(LibraryWork& work, Dense& sum) const {
    const Dense added = (steps & CUBLASLT_EPILOGUE_BIAS) != 0 ? work.read(bias) : Dense{1, sum.rows};
    for (size_t i = 0; i < sum.cells.size(); ++i) {
      double& x = sum.cells[i] += added.cells[i % sum.rows];
      if ((steps & CUBLASLT_EPILOGUE_RELU) != 0) x = std::max(x, 0.0);
      if ((steps & CUBLASLT_EPILOGUE_GELU) != 0)
        x *= (1 + std::tanh(std::sqrt(2 / std::numbers::pi) * (x + 0.044715 * x * x * x))) / 2;
    }
  }
};

Epilogue epilogue_of(const Attributes& description, const Laid& d) {
  constexpr int64_t kKnown = CUBLASLT_EPILOGUE_BIAS | CUBLASLT_EPILOGUE_RELU | CUBLASLT_EPILOGUE_GELU;
  const int64_t steps = description.at(CUBLASLT_MATMUL_DESC_EPILOGUE);
  require_setting(steps == CUBLASLT_EPILOGUE_DEFAULT || (steps & ~kKnown) == 0, "cublasLtEpilogue_t", steps);
  const auto type = int(description.at(CUBLASLT_MATMUL_DESC_BIAS_DATA_TYPE));
  return {steps, vector_at("bias", description.at(CUBLASLT_MATMUL_DESC_BIAS_POINTER),
                           element_of_type(type < 0 ? d.type : type), int(d.rows), 1)};
}

void matmul(Runtime& runtime, const Attributes& description, Address alpha, Address beta,
            const std::array<Laid, 4>& all, cudaStream_t stream) {
  const auto& [a, b, c, d] = all;
  require_for_library(a.columns == b.rows && a.rows == c.rows && b.columns == c.columns && c.rows == d.rows &&
                          c.columns == d.columns && std::ranges::count(all, d.count, &Laid::count) == std::ssize(all),
                      CUBLAS_STATUS_INVALID_VALUE, "library.unlike_shapes"_id);
  const GemmTypes types = checked_types(a.type, b.type, d.type, int(description.at(CUBLASLT_MATMUL_DESC_COMPUTE_TYPE)));
  const int64_t mode = description.at(CUBLASLT_MATMUL_DESC_POINTER_MODE);
  require_setting(mode <= CUBLASLT_POINTER_MODE_DEVICE, "cublasLtPointerMode_t", mode);
  Blas::Settings settings{stream, cublasPointerMode_t(mode)};
  const Blas blas{runtime, settings};
  const Element factors = element_of_type(int(description.at(CUBLASLT_MATMUL_DESC_SCALE_TYPE)));
  const Product first{a.first,
                      b.first,
                      c.first,
                      blas.factor("alpha", alpha, factors),
                      blas.factor("beta", beta, factors),
                      arithmetic_for(runtime.gpu, types.inputs, types.may_use_tf32)};
  blas.give(costs::kLibraryProduct, label_of_sizes({int(a.rows), int(b.columns), int(a.columns)}),
            [first, all, epilogue = epilogue_of(description, d)](LibraryWork& work) {
              for (int64_t i = 0; i < all[3].count; ++i) {
                Dense sum =
                    Product{all[0][i], all[1][i], all[2][i], first.alpha, first.beta, first.arithmetic}.sum(work);
                if (epilogue.steps != CUBLASLT_EPILOGUE_DEFAULT) epilogue.apply(work, sum);
                const Operand result = all[3][i];
                if (result.is_transposed) sum = transposed(sum);
                work.write(result.stored, sum.cells);
              }
            });
}

}  // namespace

void add_cublas_lt_calls(Calls& calls) {
  const auto objects = std::make_shared<Objects>();
  const auto add = [&](const char* name, auto serve) {
    calls.add_library_call(name, CUBLAS_STATUS_INVALID_VALUE, std::move(serve));
  };
  add("cublasLtMatrixLayoutCreate",
      [=](Runtime& runtime, Pointer<Address> handle, int type, uint64_t rows, uint64_t columns, int64_t leading) {
        objects->add(runtime, handle, new_layout(type, rows, columns, leading));
      });
  add("cublasLtMatmulDescCreate", [=](Runtime& runtime, Pointer<Address> handle, int compute, int factors) {
    objects->add(runtime, handle, new_description(compute, factors));
  });
  for (const char* name : {"cublasLtMatrixLayoutSetAttribute", "cublasLtMatmulDescSetAttribute"}) {
    add(name, [=](Runtime& runtime, Address handle, int attribute, Address value, size_t bytes) {
      objects->set(runtime, handle, attribute, value, bytes);
    });
  }
  for (const char* name :
       {"cublasLtMatrixLayoutDestroy", "cublasLtMatmulDescDestroy", "cublasLtMatmulPreferenceDestroy"})
    add(name, [=](Runtime&, Address handle) { objects->remove(handle); });

  // These only help the real library to choose its kernel. Here there is one, which needs no room.
  add("cublasLtMatmulPreferenceCreate",
      [=](Runtime& runtime, Pointer<Address> handle) { objects->add(runtime, handle, {}); });
  add("cublasLtMatmulPreferenceSetAttribute",
      [=](Runtime&, Address handle, int, Address, size_t) { objects->at(handle); });
  add("cublasLtMatmulAlgoGetHeuristic", [](Runtime& runtime, std::array<Address, 7> /*handles*/, int wanted,
                                           Pointer<cublasLtMatmulHeuristicResult_t> results, Pointer<int> count) {
    require_for_library(wanted > 0, CUBLAS_STATUS_INVALID_VALUE, "library.not_positive"_id);
    runtime.give(results, {.wavesCount = 1});
    runtime.give(count, 1);
  });

  add("cublasLtMatmul",
      [=](Runtime& runtime, Address /*handle*/, Address description, Address alpha, Address a, Address a_layout,
          Address b, Address b_layout, Address beta, Address c, Address c_layout, Address d, Address d_layout,
          Address /*algorithm*/, Address /*room*/, size_t /*room's bytes*/, cudaStream_t stream) {
        const Attributes& how = objects->at(description);
        matmul(runtime, how, alpha, beta,
               {Laid("A", a, objects->at(a_layout), how.at(CUBLASLT_MATMUL_DESC_TRANSA)),
                Laid("B", b, objects->at(b_layout), how.at(CUBLASLT_MATMUL_DESC_TRANSB)),
                Laid("C", c, objects->at(c_layout)), Laid("D", d, objects->at(d_layout))},
               stream);
      });
}

}  // namespace warploom::runtime
