// The driver API: a second table of calls over the same device. The two APIs number nearly all errors alike, so a
// call fails with the runtime's name for its code.
#pragma once

#include <cuda.h>

#include "app/cuda/calls/calls.h"

namespace warploom::runtime {

class DriverTable {
 public:
  enum class Needs : uint8_t { nothing, start, context };

  explicit DriverTable(Calls& calls) : calls_(calls) {}

  template <typename Serve>
  void add(const char* name, Serve serve, Needs needs = Needs::context) {
    calls_.add(name, std::move(serve));
    add_like(name, name, needs);
  }
  // For a call that takes and does the same as one that is in the table already.
  void add_like(const char* name, const char* model, Needs needs = Needs::context);

 private:
  Calls& calls_;
};

void add_context_calls(DriverTable& table);
void add_driver_memory_calls(DriverTable& table);
void add_driver_copy_calls(DriverTable& table);
void add_module_calls(DriverTable& table);
void add_function_calls(DriverTable& table);
void add_hook_calls(DriverTable& table);

// Cut short if it does not fit.
void give_text(Runtime& runtime, Address to, size_t room, std::string_view text);

}  // namespace warploom::runtime
