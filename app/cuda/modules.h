// The device code that a program carries: a module for each source, with its kernels and variables.
// A module is parsed and assembled only when something in it is first used.
#pragma once

#include <driver_types.h>

#include "app/cuda/memory.h"
#include "gpu/compile/compiler.h"
#include "sim/device/profile.h"
#include "sim/launch/prepared_kernel.h"
#include "sim/trace/record.h"

namespace warploom::runtime {

inline constexpr int kSharedBytesWithoutAsking = 48 << 10;

struct Function {
  Address binary = 0;
  std::string symbol;
  std::optional<PreparedKernel> kernel;
  int most_dynamic_shared_bytes = 0;
  std::optional<int> number;  // in Record::kernels, once it has been launched

  int carveout = -1;  // the percentage of an SM's shared memory that it prefers
  cudaFuncCache cache = cudaFuncCachePreferNone;
  bool allows_large_clusters = false;
  std::array<uint32_t, 3> cluster{};  // that it has been told to require

  std::string name() const { return short_name(ptx::readable_name(symbol)); }
};

// A program names a kernel by the address of its host stub, and a variable by that of its shadow on the host.
class Modules {
 public:
  Modules(const Host& host, const gpu::Compiler& compiler, const Profile& gpu, Memory& memory, Device& device,
          Progress* progress)
      : host_(host), compiler_(compiler), gpu_(gpu), memory_(memory), device_(device), progress_(progress) {}

  void add_function(Address binary, Address stub, std::string symbol) {
    functions_[stub] = {binary, std::move(symbol)};
  }
  void add_variable(Address binary, Address shadow, std::string symbol, uint64_t bytes) {
    variables_[shadow] = {binary, std::move(symbol), bytes};
  }
  Address add_managed_variable(Address binary, const std::string& symbol, uint64_t bytes);

  const ptx::Module& load(Address binary);
  // Both throw Failure.
  Function& function(Address stub);
  Buffer& variable(Address shadow);

  // The name of the variable whose shadow the address is in. A managed variable has no shadow.
  std::optional<std::string> shadowed_at(Address address) const;
  // As Memory::find, but it also knows the variables that the host has never named.
  Buffer* find_buffer(Address address);

  void reset_variables();

 private:
  struct Module {
    std::shared_ptr<const ptx::Module> ptx;
    std::map<std::string, sass::Code> machine;
    std::map<std::string, Address> managed;
    std::map<size_t, std::string> first_pointers;  // the first bytes of each variable that starts with some
  };
  struct Variable {
    Address binary;
    std::string symbol;
    uint64_t shadow_bytes;
  };

  std::string read_ptx(Address binary) const;

  const Host& host_;
  const gpu::Compiler& compiler_;
  const Profile& gpu_;
  Memory& memory_;
  Device& device_;
  Progress* progress_;
  std::map<Address, Module> modules_;
  std::map<Address, Function> functions_;
  std::map<Address, Variable> variables_;
};

}  // namespace warploom::runtime
