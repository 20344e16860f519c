#include "app/run/twin.h"

#include <algorithm>
#include <cmath>

namespace warploom::app {

std::vector<TwinBuffer> compare_twins(const std::vector<Buffer>& buffers, const PlacedInputs& threads,
                                      const std::vector<Buffer>& tile_buffers, const PlacedInputs& tiles, double rtol,
                                      double atol) {
  std::vector<TwinBuffer> all;
  for (size_t index = 0; index < buffers.size(); ++index) {
    const Buffer& buffer = buffers[index];
    const auto twin = std::ranges::find(tile_buffers, buffer.name, &Buffer::name);
    if (twin == tile_buffers.end() || twin->count != buffer.count) continue;
    TwinBuffer& result = all.emplace_back(buffer.name);
    double worst = -1;
    for (uint64_t i = 0; i < buffer.count; ++i) {
      const double a = load_element(buffer.element, &threads.bytes_of(index)[i * bytes_of(buffer.element)]);
      const double b =
          load_element(twin->element, &tiles.bytes_of(twin - tile_buffers.begin())[i * bytes_of(twin->element)]);
      const bool is_same = a == b || (std::isnan(a) && std::isnan(b));
      const double tolerance = is_float(buffer.element) ? atol + rtol * std::abs(a) : 0.5;
      const double excess = is_same ? 0 : std::isfinite(a - b) ? std::abs(a - b) / tolerance : INFINITY;
      if (excess <= worst) continue;
      worst = excess;
      result = {buffer.name, excess <= 1, i, a, b};
    }
  }
  return all;
}

std::vector<TileChoice> ask_tile_compiler(const Code& code, int architecture, const gpu::Compiler& compiler,
                                          Progress* progress) {
  std::vector<TileChoice> choices;
  for (const int target : std::set{80, 90, 100, std::max(architecture, kFirstTileArchitecture)}) {
    try {
      const std::string cubin = compiler.assemble_tiles(code.tile_ir, target, progress);
      const sass::Code machine = sass::read_cubin(cubin)[code.symbol];
      const std::string all_ptx = sass::embedded_ptx(cubin);
      const size_t entry = std::min(all_ptx.find(".entry " + code.symbol + "("), all_ptx.size());
      const std::string_view ptx = std::string_view(all_ptx).substr(entry, all_ptx.find(".entry ", entry + 1) - entry);
      const auto uses = [&](std::string_view instruction) { return ptx.find(instruction) != std::string_view::npos; };
      choices.push_back({target, machine.required_threads, machine.registers, machine.static_shared_bytes,
                         uses(".async.bulk.tensor"),
                         uses("mma.sync") || uses("wgmma.mma_async") || uses("tcgen05.mma")});
    } catch (const InputError& error) {
      choices.push_back({.architecture = target, .problem = error.message});
    }
  }
  return choices;
}

}  // namespace warploom::app
