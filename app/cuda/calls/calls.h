// The table of the calls that the runtime serves. Each is a function of the Runtime and of the call's own
// arguments, with an Address or a Pointer where the program had a pointer. It returns nothing, or
// throws Failure; one that returns a code does so without setting the thread's last error.
#pragma once

#include "app/cuda/runtime.h"

namespace warploom::runtime {

class Calls {
 public:
  enum class AfterAFault : uint8_t { fails, works };
  struct Call {
    std::function<cudaError_t(Runtime&, ByteReader&)> serve;
    size_t argument_bytes;
    AfterAFault after_a_fault;
  };

  Calls();

  // Serves a call that is in the table. Its arguments come one after another, with no padding.
  // Throws InputError if the program cannot go on, and Cancelled.
  cudaError_t answer(Runtime& runtime, const Caller& caller, std::string_view arguments) const;

  template <typename Serve>
  void add(const char* name, Serve serve, AfterAFault after_a_fault = AfterAFault::fails) {
    using Signature = decltype(std::function(serve));
    table_[name] = bind(std::move(serve), after_a_fault, static_cast<Signature*>(nullptr));
  }

  // For hints, which change nothing that a program can see.
  template <typename... Arguments>
  void accept(const char* name) {
    add(name, [](Runtime&, Arguments...) {});
  }

  const Call* find(std::string_view name) const {
    const auto found = table_.find(name);
    return found == table_.end() ? nullptr : &found->second;
  }

 private:
  template <typename Serve, typename Result, typename... Arguments>
  static Call bind(Serve serve, AfterAFault after_a_fault, std::function<Result(Runtime&, Arguments...)>*) {
    const auto unpack = [serve = std::move(serve)](Runtime& runtime, [[maybe_unused]] ByteReader& bytes) {
      const std::tuple<Runtime&, Arguments...> arguments{runtime, bytes.read<Arguments>()...};
      if constexpr (std::is_void_v<Result>) {
        return std::apply(serve, arguments), cudaSuccess;
      } else {
        return std::apply(serve, arguments);
      }
    };
    return {unpack, (sizeof(Arguments) + ... + 0), after_a_fault};  // NOLINT(bugprone-sizeof-expression)
  }

  std::map<std::string_view, Call> table_;
};

void add_device_calls(Calls& calls);
void add_memory_calls(Calls& calls);
void add_copy_calls(Calls& calls);
void add_texture_calls(Calls& calls);
void add_stream_calls(Calls& calls);
void add_kernel_calls(Calls& calls);
void add_tensor_map_calls(Calls& calls);

// What several families need. Each throws Failure.
Buffer& allocate(Runtime& runtime, Buffer::Kind kind, uint64_t bytes);
void free_after_waiting(Runtime& runtime, Address address, std::initializer_list<Buffer::Kind> kinds);
void release(Runtime& runtime, Buffer& buffer);
cudaFuncCache cache_preference(unsigned number);
Buffer& array_at(Runtime& runtime, Address handle);

}  // namespace warploom::runtime
