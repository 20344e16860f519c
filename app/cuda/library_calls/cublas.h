// What cuBLAS's families of calls share.
#pragma once

#include <cublas_v2.h>

#include "app/cuda/calls/calls.h"
#include "app/cuda/library_calls/work.h"

namespace warploom::runtime {

// Alpha or beta. One that is on the device is read only when the work is done.
struct Factor {
  double value = 0;
  std::optional<Matrix> place;

  double in(LibraryWork& work) const { return place ? work.read(*place).cells.front() : value; }
};

// A handle, and the runtime whose call is being served. All of these throw Failure.
struct Blas {
  struct Settings {
    cudaStream_t stream = nullptr;
    cublasPointerMode_t pointers = CUBLAS_POINTER_MODE_HOST;
    cublasMath_t math = CUBLAS_DEFAULT_MATH;
  };

  Factor factor(const char* name, Address address, Element element) const;
  // The library prints a line about a bad parameter, for a routine that has a name.
  void require(bool holds, std::string_view routine, int position, const char* parameter) const;
  void give(double host_microseconds, const Message& label, const std::function<void(LibraryWork&)>& work) const;

  Runtime& runtime;
  Settings& settings;
};

class BlasCalls {
 public:
  explicit BlasCalls(Calls& calls);

  // `serve` takes a Blas in place of the handle.
  template <typename Serve>
  void add(const char* name, Serve serve) {
    add_served(name, std::function(serve));
  }

 private:
  using Handles = std::map<Address, Blas::Settings>;

  template <typename... Arguments>
  void add_served(const char* name, const std::function<void(const Blas&, Arguments...)>& serve) {
    calls_.add_library_call(name, CUBLAS_STATUS_EXECUTION_FAILED,
                            [handles = handles_, serve](Runtime& runtime, Address handle, Arguments... arguments) {
                              serve({runtime, settings_of(*handles, handle)}, arguments...);
                            });
  }
  static Blas::Settings& settings_of(Handles& handles, Address handle);

  Calls& calls_;
  std::shared_ptr<Handles> handles_ = std::make_shared<Handles>();
};

inline Matrix vector_at(const char* name, Address address, Element element, int count, int step) {
  return {name, address, element, 1, std::max(count, 0), step};
}

void add_vector_calls(BlasCalls& calls);
void add_matrix_calls(BlasCalls& calls);
void add_cublas_lt_calls(Calls& calls);

}  // namespace warploom::runtime
