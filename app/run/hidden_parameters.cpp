#include "app/run/hidden_parameters.h"

#include <algorithm>

#include "sim/core/error.h"
#include "sim/device/tensor_map.h"
#include "sim/kernel/own_maps.h"
#include "sim/sass/elf.h"
#include "sim/tile/x86.h"

namespace warploom::app {
namespace {

// Buffers have no addresses yet, so each stands in the middle of a range of its own.
constexpr int kRangeBits = 44;
uint64_t stand_in_for(size_t buffer) { return uint64_t{2 * buffer + 1} << (kRangeBits - 1); }

// The function aligns each parameter by its place in the GPU's constant memory, where the first has this one.
uint32_t first_parameter_on(int architecture) { return architecture == 90 ? 0x210 : 0x380; }

// The function's fourth argument is the parameters. Its second has the address of the room in its second word.
std::string after_the_hosts_function(const Code& code, const Inputs& inputs) {
  constexpr size_t kRoomsAddress = 8;
  constexpr size_t kParameters = 16;
  constexpr size_t kStackAndPadding = 8192;
  std::string memory = std::string(kParameters, '\0') + inputs.parameters + std::string(kStackAndPadding, '\0');
  write_as(&memory[kRoomsAddress], stand_in_for(inputs.buffers.size()));
  for (const Inputs::Pointer& pointer : inputs.pointers) {
    char* place = &memory[kParameters + pointer.offset];
    write_as(place, read_as<uint64_t>(place) + stand_in_for(pointer.buffer));
  }
  tile::call_x86(code.host_function, std::array<uint64_t, 4>{0, 0, 0, kParameters}, memory);
  return memory.substr(kParameters);
}

// On a GPU, each warp of each SM has a place for every map that the kernel makes. In the simulator each block has.
Buffer room_for(const OwnMaps& maps, const LaunchShape& shape) {
  constexpr uint64_t kMostWarpsOfAGpu = 256 * 64;
  return {"tensor_maps", Element::u8, std::max(kMostWarpsOfAGpu, shape.grid.volume()) * maps.count * TensorMap::kBytes};
}

}  // namespace

std::string host_function_in(std::string_view cubin, const std::string& symbol) {
  const std::string_view file = sass::Elf(cubin).reader(".nv.host").rest();
  if (file.empty()) return {};
  const sass::Elf host(file);
  const auto contents_of = [&](const char* section, const std::string& name) {
    const auto found = std::ranges::find(host.symbols(), name, [&](const auto& it) { return host.name_of(it); });
    if (found == host.symbols().end()) return std::string();
    ByteReader reader = host.reader(section);
    reader.take(found->value);
    return std::string(reader.take(found->size));
  };
  for (size_t i = 0; i < host.symbols().size(); ++i) {
    if (contents_of(".lrodata", fmt::format("__CUDA_TILEIR_FUNC_NAME_{}", i)) == symbol + '\0')
      return contents_of(".ltext", fmt::format("__CUDA_TILEIR_FUNC_ON_ARGUMENTS_CHANGE_{}", i));
  }
  return {};
}

void fill_hidden_parameters(const Code& code, Inputs& inputs) {
  const std::vector<int>& parameters = code.threads->entry().parameters;
  const std::vector<ptx::Variable>& variables = code.threads->module->variables;
  if (parameters.empty() || !variables[parameters.back()].is_hidden) return;
  if (code.host_function.empty()) refuse("beneath.no_host_code"_id);
  const std::string filled = after_the_hosts_function(code, inputs);
  if (const auto maps = own_maps_of(*code.threads)) inputs.buffers.push_back(room_for(*maps, inputs.shape));

  const std::vector<uint32_t> offsets = code.threads->parameter_offsets();
  const uint32_t start = first_parameter_on(code.architecture);
  for (uint32_t i = 0, end = start; i < parameters.size(); ++i) {
    const ptx::Variable& variable = variables[parameters[i]];
    const uint32_t from = round_up(end, variable.alignment) - start;
    end = start + from + variable.bytes;
    if (!variable.is_hidden) continue;
    // Either kind starts with an address.
    const bool is_map = variable.bytes == TensorMap::kBytes;
    const uint64_t buffer =
        is_map || variable.bytes == 8 ? read_as<uint64_t>(&filled.at(from)) >> kRangeBits : UINT64_MAX;
    if (buffer >= inputs.buffers.size()) refuse("beneath.no_host_code"_id);
    inputs.parameters.replace(offsets[i], variable.bytes, filled, from, variable.bytes);
    write_as(&inputs.parameters[offsets[i]], read_as<uint64_t>(&filled[from]) - stand_in_for(buffer));
    inputs.pointers.push_back({offsets[i], int(buffer)});
    if (is_map) inputs.tensor_maps.push_back(offsets[i]);
  }
}

}  // namespace warploom::app
