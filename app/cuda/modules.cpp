#include "app/cuda/modules.h"

#include "app/cuda/device_runtime.h"
#include "app/cuda/failure.h"
#include "app/cuda/linker.h"
#include "app/run/declared_variables.h"

namespace warploom::runtime {

void Modules::load_ptx(Module& module, Address binary, std::string text) {
  ptx::Module parsed = ptx::parse(std::move(text), host_.name() + ".ptx");
  if (parsed.architecture > gpu_.architecture)
    refuse("native.architecture"_id, {{"asked", parsed.architecture}, {"architecture", gpu_.architecture}});
  app::read_declarations(parsed, host_.sources());
  module.ptx = std::make_shared<const ptx::Module>(std::move(parsed));
  // Loading gives managed variables their first values, which only the first device may do.
  std::map<Address, std::string> in_use;
  for (const auto& [symbol, address] : managed_[binary]) {
    if (!initialised_.insert(address).second) in_use[address] = as_text(device_.near(address)->bytes());
  }
  const std::vector<Address>& addresses = device_.load(*module.ptx, managed_[binary]);
  for (const auto& [address, bytes] : in_use)
    std::memcpy(device_.at(address, bytes.size()), bytes.data(), bytes.size());
  for (size_t i = 0; i < addresses.size(); ++i) {
    const ptx::Variable& variable = module.ptx->variables[i];
    if (device_.at(addresses[i], variable.bytes) == nullptr) continue;
    module.variables[variable.name] = addresses[i];
    module.first_bytes[addresses[i]] =
        variable.pointers.empty() ? variable.initial : as_text(device_.near(addresses[i])->bytes());
  }
}

Modules::Module& Modules::load(Address binary, int device) {
  Module& module = modules_[{binary, device}];
  if (module.ptx || module.tiles) return module;
  DeviceCode code = images_.contains(binary) ? images_.at(binary) : read_fat_binary(memory_, host_, binary);
  if (!code.cubin.empty()) module.machine = sass::read_cubin(code.cubin);
  if (!code.tile_ir.empty()) {
    TileCode& tiles = module.tiles.emplace(code.tile_ir, tile::read_bytecode(code.tile_ir));
    module.variables = tiles.globals = tile::place_globals(tiles.module, device_);
    for (const auto& [name, address] : tiles.globals)
      module.first_bytes[address] = as_text(device_.near(address)->bytes());
  } else if (code.needs_linking) {
    const auto launches = [](const std::string& it) { return it.find(kDeviceRuntimePrefix) != std::string::npos; };
    if (std::ranges::any_of(code.ptx, launches)) code.ptx.push_back(device_runtime_ptx(compiler_, progress_));
    Linked linked = link_ptx(code.ptx);
    module.linked_kernels = std::move(linked.kernels);
    load_ptx(module, binary, std::move(linked.ptx));
  } else {
    load_ptx(module, binary, std::move(code.ptx.front()));
  }
  return module;
}

Address Modules::add_managed_variable(Address binary, const std::string& symbol, uint64_t bytes) {
  const Address address =
      memory_
          .add({.kind = Buffer::Kind::managed, .name = ptx::readable_name(symbol), .bytes = bytes, .is_a_symbol = true})
          .address;
  add_variable(binary, address, symbol, 0);
  return managed_[binary][symbol] = address;
}

void Modules::prepare(Function& function, Module& module) {
  if (module.tiles) {
    const auto found = std::ranges::find(module.tiles->module.kernels, function.symbol, &tile::Function::name);
    if (found == module.tiles->module.kernels.end()) refuse("cuda.kernel_missing"_id, {{"kernel", function.name()}});
    function.tile_code = &*module.tiles;
    function.tiles = &*found;
    function.parameters = parameters_of(*found);
    return;
  }
  const std::vector<ptx::Function>& all = module.ptx->functions;
  const auto found =
      std::ranges::find_if(all, [&](const ptx::Function& it) { return it.is_defined && it.name == function.symbol; });
  if (found == all.end()) refuse("cuda.kernel_missing"_id, {{"kernel", function.name()}});
  if (module.machine.empty())
    module.machine = sass::read_cubin(compiler_.assemble(module.ptx->text, gpu_.architecture, 0, false, progress_));
  const Kernel& kernel = function.kernel.emplace(module.ptx, int(found - all.begin()), module.machine[function.symbol]);
  function.parameters = parameters_of(kernel);
  function.most_dynamic_shared_bytes =
      std::min(kSharedBytesWithoutAsking, gpu_.shared_bytes_per_block) - kernel.code.static_shared_bytes;
  for (const int index : kernel.flow.variables) {
    if (module.ptx->variables[index].name == kLaunchList)
      function.launch_list = device_.near(device_.load(*module.ptx)[index])->index;
  }
}

Function& Modules::function_in(Address binary, const std::string& symbol, int device) {
  Module& module = load(binary, device);
  Function& function = module.functions.try_emplace(symbol, binary, symbol, device).first->second;
  if (function.full_name.empty())
    function.full_name = names_of_kernels.contains(symbol) ? names_of_kernels.at(symbol) : ptx::readable_name(symbol);
  if (!function.kernel && function.tiles == nullptr) prepare(function, module);
  return function;
}

Function& Modules::function(Address stub, int device) {
  if (stub == 0) fail(cudaErrorInvalidDeviceFunction, kFailedCall, "cuda.not_a_kernel"_id);
  if (!stubs_.contains(stub)) fail(cudaErrorInvalidResourceHandle, kFailedCall, "cuda.not_a_kernel"_id);
  return function_in(stubs_[stub].binary, stubs_[stub].symbol, device);
}

Function& Modules::child_of(const Function& parent, size_t number) {
  const std::vector<std::string>& kernels = load(parent.binary, parent.device).linked_kernels;
  if (number >= kernels.size()) fail(cudaErrorInvalidDeviceFunction, kFailedCall, "cuda.not_a_kernel"_id);
  return function_in(parent.binary, kernels[number], parent.device);
}

Buffer& Modules::variable(Address shadow, int device) {
  if (!variables_.contains(shadow)) {
    fail(cudaErrorInvalidSymbol, FindingKind::bad_symbol, "cuda.not_a_symbol"_id);
  }
  const auto& [binary, symbol, shadow_bytes] = variables_[shadow];
  const Module& module = load(binary, device);
  if (!module.variables.contains(symbol))
    fail(cudaErrorInvalidSymbol, kFailedCall, {"cuda.undefined_symbol"_id, {{"name", ptx::readable_name(symbol)}}});
  return buffer_of_variable(module.variables.at(symbol), symbol, device);
}

Buffer& Modules::buffer_of_variable(Address address, const std::string& symbol, int device) {
  if (Buffer* known = memory_.find(address)) return *known;
  return memory_.add({.kind = Buffer::Kind::variable,
                      .name = ptx::readable_name(symbol),
                      .bytes = device_.near(address)->region.bytes,
                      .address = address,
                      .device = device,
                      .is_a_symbol = true});
}

Address Modules::add_image(DeviceCode code) {
  images_[next_handle_] = std::move(code);
  return next_handle_++;
}

Modules::Module& Modules::load_image(Address image, int device) {
  if (!images_.contains(image))
    fail(cudaErrorInvalidResourceHandle, FindingKind::bad_handle, "driver_api.no_module"_id);
  return load(image, device);
}

// What was made of it stays, since a graph may still launch one of its kernels.
void Modules::remove_image(Address image) {
  if (images_.erase(image) == 0)
    fail(cudaErrorInvalidResourceHandle, FindingKind::bad_handle, "driver_api.no_module"_id);
  std::erase_if(stubs_, [&](const auto& it) { return it.second.binary == image; });
}

Address Modules::kernel_of_image(Address image, const std::string& symbol, int device) {
  const Module& module = load_image(image, device);
  std::vector<std::string> symbols;
  if (module.tiles)
    std::ranges::transform(module.tiles->module.kernels, std::back_inserter(symbols), &tile::Function::name);
  for (size_t i = 0; module.ptx && i < module.ptx->functions.size(); ++i) {
    if (module.ptx->functions[i].is_kernel) symbols.push_back(module.ptx->functions[i].name);
  }
  if (std::ranges::count(symbols, symbol) == 0) {
    const auto mangled = std::ranges::find(symbols, symbol, ptx::readable_name);
    fail(cudaErrorSymbolNotFound, kFailedCall,
         mangled == symbols.end() ? Message("cuda.kernel_missing"_id, {{"kernel", symbol}})
                                  : Message("driver_api.mangled"_id, {{"kernel", symbol}, {"symbol", *mangled}}));
  }
  add_function(image, next_handle_, symbol);
  return next_handle_++;
}

Buffer* Modules::variable_of_image(Address image, const std::string& symbol, int device) {
  const Module& module = load_image(image, device);
  return module.variables.contains(symbol) ? &buffer_of_variable(module.variables.at(symbol), symbol, device) : nullptr;
}

std::optional<std::string> Modules::shadowed_at(Address address) const {
  const auto next = variables_.upper_bound(address);
  if (next == variables_.begin()) return std::nullopt;
  const auto& [shadow, variable] = *std::prev(next);
  return address - shadow < variable.shadow_bytes ? std::optional(ptx::readable_name(variable.symbol)) : std::nullopt;
}

Buffer* Modules::find_buffer(Address address) {
  Buffer* known = memory_.find(address);
  if (known != nullptr || device_.at(address, 1) == nullptr || memory_.on_the_kernels_heap(address) != nullptr)
    return known;
  const Allocation& it = *device_.near(address);
  return &memory_.add({.kind = Buffer::Kind::variable,
                       .name = it.region.name,
                       .bytes = it.region.bytes,
                       .address = it.address,
                       .is_a_symbol = true});
}

void Modules::reset_variables(int device) {
  for (const auto& [key, module] : modules_) {
    if (key.second != device) continue;
    for (const auto& [address, first] : module.first_bytes) {
      const std::span<std::byte> bytes = device_.near(address)->bytes();
      std::ranges::fill(bytes, std::byte{0});
      std::memcpy(bytes.data(), first.data(), first.size());
    }
  }
}

}  // namespace warploom::runtime
