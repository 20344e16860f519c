#include "app/cuda/tile_timer.h"

#include "app/run/hidden_parameters.h"
#include "sim/launch/launch.h"

namespace warploom::runtime {
namespace {

std::shared_ptr<const app::Code> threads_of(Runtime& runtime, const Function& function) try {
  const app::Code tiles{.name = function.name(), .symbol = function.symbol, .architecture = runtime.gpu.architecture};
  return app::threads_beneath(tiles, runtime.modules.assemble_tiles(*function.tile_code));
} catch (const InputError&) {
  return nullptr;
}

// Each pointer becomes an offset into a buffer, whose address is added to `addresses`.
Inputs without_addresses(const Device& device, const tile::Function& kernel, const Launch& launch,
                         std::vector<Address>& addresses) {
  Inputs inputs{launch.shape, {}, launch.parameters};
  const std::vector<uint32_t> offsets = kernel.parameter_offsets();
  for (size_t i = 0; i < kernel.body.arguments.size(); ++i) {
    if (kernel.value_types[kernel.body.arguments[i]].scalar != tile::Scalar::pointer) continue;
    const auto address = read_as<Address>(&inputs.parameters[offsets[i]]);
    const Allocation* allocation = device.near(address);
    if (allocation == nullptr) continue;
    write_as(&inputs.parameters[offsets[i]], address - allocation->address);
    inputs.pointers.push_back({offsets[i], int(addresses.size())});
    addresses.push_back(allocation->address);
  }
  inputs.buffers.resize(addresses.size());
  return inputs;
}

}  // namespace

std::optional<uint64_t> TileTimer::time(Runtime& runtime, Inputs inputs, std::vector<Address> addresses) const {
  const app::Code& code = **threads_;
  const size_t own_buffers = addresses.size();
  inputs.shape.block = code.block_beneath();
  inputs.shape = code.threads->with_own_cluster(inputs.shape);
  inputs.parameters.resize(code.threads->parameter_offsets().back());
  std::optional<uint64_t> cycles;
  Journal journal(runtime.device);
  try {
    app::fill_hidden_parameters(code, inputs);
    if (inputs.buffers.size() > own_buffers)
      addresses.push_back(runtime.device.allocate(inputs.buffers.back().region()).address);
    for (const auto& [offset, buffer] : inputs.pointers)
      write_as(&inputs.parameters[offset], read_as<Address>(&inputs.parameters[offset]) + addresses[buffer]);
    launch::Options options = runtime.options.simulation;
    options.checks = options.advises = false;
    options.checked_instructions.reset();
    options.runs_only_the_sample = true;
    options.journal = &journal;
    const Trace trace =
        launch::simulate(*code.threads, {inputs.shape, inputs.parameters}, runtime.device, runtime.gpu, options);
    if (!has_error(trace.findings)) cycles = trace.cycles;
  } catch (const InputError&) {
    cycles.reset();
  }
  journal.undo();
  if (addresses.size() > own_buffers) runtime.device.withdraw(addresses.back());
  return cycles;
}

std::optional<uint64_t> TileTimer::cycles_of(Runtime& runtime, const Function& function, const Launch& launch) {
  if (!threads_) threads_ = threads_of(runtime, function);
  if (*threads_ == nullptr) return std::nullopt;
  std::vector<Address> addresses;
  const Inputs inputs = without_addresses(runtime.device, *function.tiles, launch, addresses);
  for (const auto& [known, cycles] : timed_) {
    if (known.shape == inputs.shape && known.parameters == inputs.parameters) return cycles;
  }
  return timed_.emplace_back(Launch{inputs.shape, inputs.parameters}, time(runtime, inputs, addresses)).second;
}

}  // namespace warploom::runtime
