// The device code that a program carries: a module for each source, with its kernels and variables.
// Separately compiled sources make one. A module is read and assembled only when something in it is first used, and
// each device has its own copy of the variables.
#pragma once

#include <driver_types.h>

#include "app/cuda/arguments.h"
#include "app/cuda/fat_binary.h"
#include "app/cuda/memory.h"
#include "gpu/compile/compiler.h"
#include "sim/device/profile.h"
#include "sim/launch/prepared_kernel.h"
#include "sim/tile/interpreter.h"
#include "sim/trace/record.h"

namespace warploom::runtime {

inline constexpr int kSharedBytesWithoutAsking = 48 << 10;

struct TileCode {
  std::string bytecode;
  tile::Module module;
  tile::Globals globals;
};

struct Function {
  Address binary = 0;
  std::string symbol;
  int device = 0;
  std::string full_name;
  std::optional<PreparedKernel> kernel;
  const tile::Function* tiles = nullptr;  // instead
  const TileCode* tile_code = nullptr;
  std::vector<Parameter> parameters;
  std::optional<size_t> launch_list;  // the allocation, if it can launch kernels
  int most_dynamic_shared_bytes = 0;
  std::optional<int> number;  // in Record::kernels, once it has been launched

  int carveout = -1;  // the percentage of an SM's shared memory that it prefers
  cudaFuncCache cache = cudaFuncCachePreferNone;
  bool allows_large_clusters = false;
  std::array<uint32_t, 3> cluster{};  // that it has been told to require

  std::string name() const { return short_name(full_name); }
};

// A program names a kernel by the address of its host stub, and a variable by that of its shadow on the host.
class Modules {
 public:
  Modules(const Host& host, const gpu::Compiler& compiler, const Profile& gpu, Memory& memory, Device& device,
          Progress* progress)
      : host_(host), compiler_(compiler), gpu_(gpu), memory_(memory), device_(device), progress_(progress) {}

  void add_function(Address binary, Address stub, std::string symbol) { stubs_[stub] = {binary, std::move(symbol)}; }
  void add_variable(Address binary, Address shadow, std::string symbol, uint64_t bytes) {
    variables_[shadow] = {binary, std::move(symbol), bytes};
  }
  Address add_managed_variable(Address binary, const std::string& symbol, uint64_t bytes);

  // Code that the program has loaded through the driver. Its handle stands in for a binary, and a kernel's for a stub.
  // The last three throw Failure.
  Address add_image(DeviceCode code);
  void remove_image(Address image);
  Address kernel_of_image(Address image, const std::string& symbol, int device);
  Buffer* variable_of_image(Address image, const std::string& symbol, int device);  // null if it has none
  std::map<size_t, std::string> ptx_of_cubins;                                      // by the cubin's hash
  std::map<std::string, std::string> names_of_kernels;  // by symbol, where that would make a poor name

  // The program is about to use its managed variables.
  void initialise(Address binary) { load(binary, 0); }
  // All three throw Failure.
  Function& function(Address stub, int device);
  // One that `parent` launches, by its number in the linked code.
  Function& child_of(const Function& parent, size_t number);
  Buffer& variable(Address shadow, int device);

  // The name of the variable whose shadow the address is in. A managed variable has no shadow.
  std::optional<std::string> shadowed_at(Address address) const;
  // As Memory::find, but it also knows the variables that the host has never named.
  Buffer* find_buffer(Address address);

  // The cubin. Throws InputError.
  std::string assemble_tiles(const TileCode& code) const {
    return compiler_.assemble_tiles(code.bytecode, gpu_.architecture, progress_);
  }

  void reset_variables(int device);

 private:
  struct Module {
    std::shared_ptr<const ptx::Module> ptx;
    std::optional<TileCode> tiles;  // instead
    std::map<std::string, sass::Code> machine;
    std::vector<std::string> linked_kernels;
    std::map<std::string, Function> functions;
    std::map<std::string, Address> variables;
    std::map<Address, std::string> first_bytes;  // of each variable, as far as they are not zeros
  };
  struct Symbol {
    Address binary;
    std::string symbol;
    uint64_t shadow_bytes = 0;  // of a variable
  };

  Module& load(Address binary, int device);
  Module& load_image(Address image, int device);
  Buffer& buffer_of_variable(Address address, const std::string& symbol, int device);
  void load_ptx(Module& module, Address binary, std::string text);
  Function& function_in(Address binary, const std::string& symbol, int device);
  void prepare(Function& function, Module& module);

  const Host& host_;
  const gpu::Compiler& compiler_;
  const Profile& gpu_;
  Memory& memory_;
  Device& device_;
  Progress* progress_;
  std::map<std::pair<Address, int>, Module> modules_;          // by binary and device
  std::map<Address, std::map<std::string, Address>> managed_;  // by binary; all devices share them
  std::set<Address> initialised_;                              // of those
  std::map<Address, Symbol> stubs_;
  std::map<Address, Symbol> variables_;
  std::map<Address, DeviceCode> images_;
  Address next_handle_ = uint64_t{0xcde} << 48;  // no address of the host's
};

}  // namespace warploom::runtime
