// What one call of cuBLAS or cuRAND does on the device. No kernel is simulated: the host does the arithmetic, and the
// time is an estimate from the operations and the bytes.
#pragma once

#include "app/cuda/end.h"
#include "app/cuda/queue.h"
#include "app/libraries/product.h"
#include "sim/costs/flops.h"

namespace warploom::runtime {

using libraries::Dense;
using warploom::costs::Arithmetic;

// Numbers in the device's memory, column by column. A vector is one row.
struct Matrix {
  const char* name;  // in NVIDIA's manual, such as "A"
  Address address;
  Element element;
  int64_t rows;
  int64_t columns;
  int64_t leading;  // elements from one column to the next. If it is negative, the last column lies first
};

class LibraryWork {
 public:
  LibraryWork(Runtime& runtime, int stream) : runtime_(runtime), stream_(stream) {}

  // A matrix that is not all in memory that the device can use is a finding, and ends the work.
  Dense read(const Matrix& matrix);
  void write(const Matrix& matrix, std::span<const double> cells);
  Dense product(Dense left, Dense right) { return runtime_.multiplier.product(std::move(left), std::move(right)); }
  void count(Arithmetic kind, double operations);

  // Does the work, and puts it on the timeline.
  void perform(const Message& label, const std::function<void(LibraryWork&)>& work);

 private:
  struct Abandoned {};

  End find(const Matrix& matrix);
  std::byte* column(const End& end, const Matrix& matrix, int64_t number) const;
  [[noreturn]] void abandon(FindingKind kind, const Message& message, const Matrix& matrix, bool faults);
  void follow(const Ticket& ticket);

  Runtime& runtime_;
  int stream_;
  std::vector<End> read_;
  std::vector<End> written_;
  double arithmetic_microseconds_ = 0;
  bool faults_ = false;
};

// Does the work now, or puts it in the graph that the stream is being captured into. Throws Failure.
void give_work(Runtime& runtime, cudaStream_t stream, double host_microseconds, const Message& label,
               const std::function<void(LibraryWork&)>& work);

}  // namespace warploom::runtime
