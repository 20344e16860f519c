// C = alpha * op(A) * op(B) + beta * C, which nearly every call on matrices comes to, and the types that it may have.
#pragma once

#include "app/cuda/library_calls/cublas.h"

namespace warploom::runtime {

struct Operand {
  Matrix stored;
  bool is_transposed = false;

  Dense read(LibraryWork& work) const { return is_transposed ? transposed(work.read(stored)) : work.read(stored); }
  bool fits() const { return stored.leading >= std::max<int64_t>(stored.rows, 1); }
};

struct Product {
  Operand a;
  Operand b;
  Operand c;
  Factor alpha;
  Factor beta;
  Arithmetic arithmetic = Arithmetic::fp32;

  Dense sum(LibraryWork& work) const;
  void perform(LibraryWork& work) const { work.write(c.stored, sum(work).cells); }
};

struct GemmTypes {
  Element inputs;
  Element output;
  Element factors;
  bool may_use_tf32 = false;
  bool operator==(const GemmTypes&) const = default;
};

inline bool is_an_operation(int number) { return number >= CUBLAS_OP_N && number <= CUBLAS_OP_C; }

// With a factor of zero a matrix is not read, so it may hold anything.
void add_scaled(Dense& sum, double factor, const std::function<Dense()>& read);
Message label_of_sizes(const std::vector<int>& sizes);
Arithmetic arithmetic_for(const Profile& gpu, Element element, bool may_use_tf32);

// These take a cudaDataType, and a cublasComputeType_t. They throw Failure or InputError.
Element element_of_type(int type);
GemmTypes checked_types(int a, int b, int c, int compute);

}  // namespace warploom::runtime
