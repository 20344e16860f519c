#include "sim/tile/interpreter.h"

#include <algorithm>

#include "sim/core/bytes.h"
#include "sim/core/error.h"
#include "sim/device/occupancy.h"
#include "sim/ptx/module.h"
#include "sim/tile/step.h"

namespace warploom::tile {
namespace {

constexpr uint64_t kCellsForEachEvent = 8;

// Scalars, addresses and tiles that are merely spread or relabelled would drown the work itself.
bool is_worth_showing(const Step& step) {
  constexpr std::array<std::string_view, 12> kPlumbing{"assume",  "broadcast", "reshape", "constant",
                                                       "bitcast", "offset",    "for",     "loop",
                                                       "if",      "exti",      "trunci",  "ptr_to_ptr"};
  const Op& op = step.op;
  if (op.results.empty() || step.result_type().kind != Type::Kind::tile ||
      std::ranges::count(kPlumbing, op.kind->name) > 0)
    return false;
  const bool records_itself = op.kind->name.starts_with("load") || op.kind->name.starts_with("atomic");
  return !records_itself && (step.result_type().cells() > 1 || op.kind->name == "reduce");
}

void place_globals(const Module& module, Machine& machine) {
  for (const Global& global : module.globals) {
    Cells cells;
    unpack_constant(global.type, global.bytes, cells);
    const int bytes = bytes_of(global.type.scalar);
    const Allocation& allocation =
        machine.device.allocate({ptx::readable_name(global.name), ptx::Space::global, cells.size() * bytes, bytes});
    for (size_t i = 0; i < cells.size(); ++i) std::memcpy(allocation.memory.data() + i * bytes, &cells[i], bytes);
    machine.globals[global.name] = allocation.address;
  }
}

void start_block(Machine& machine, uint64_t block) {
  const exec::Options& options = machine.options;
  machine.block = block;
  machine.work = 0;
  machine.detail = nullptr;
  if (options.detailed_blocks.contains(block)) {
    machine.detail = &machine.trace.details.emplace_back(block);
    machine.cells_left = options.events_for(block) * kCellsForEachEvent;
  }
}

}  // namespace

Exit Machine::run(const Body& body) {
  for (const Op& op : body.ops) {
    Step step(*this, op);
    op.kind->run(step);
    work += 1 + (op.results.empty() ? 0 : values[op.results.front()].size() / kWarpSize);
    if (work > options.instruction_budget) {
      step.stop(FindingKind::limit, {"tile.limit"_id, {{"limit", options.instruction_budget}}});
    }
    if (exit != Exit::none) break;
    if (detail != nullptr && is_worth_showing(step))
      step.record(TileEvent::Kind::compute, step.result_type(), step.out());
  }
  if (options.progress != nullptr) options.progress->stop_if_cancelled();
  return std::exchange(exit, Exit::none);
}

Trace interpret(const Module& module, const Function& kernel, const Launch& launch, Device& device,
                const exec::Options& options, const Sources& sources) {
  require_valid(launch.shape);
  const std::vector<uint32_t> offsets = kernel.parameter_offsets();
  if (launch.parameters.size() != offsets.back())
    refuse("launch.parameter_bytes"_id, {{"wanted", offsets.back()}, {"given", launch.parameters.size()}});
  Trace trace{.shape = launch.shape, .tile_traffic = TileTraffic()};
  Machine machine{kernel, launch, device, options, sources, trace};
  place_globals(module, machine);
  machine.values.resize(kernel.value_types.size());
  for (size_t i = 0; i < kernel.body.arguments.size(); ++i) {
    const Scalar scalar = kernel.value_types[kernel.body.arguments[i]].scalar;
    machine.values[kernel.body.arguments[i]] = {
        low_bits(read_bits(&launch.parameters[offsets[i]], bytes_of(scalar)), bits_of(scalar))};
  }
  if (options.progress != nullptr) options.progress->begin("stage.interpreting_tiles"_id, launch.shape.grid.volume());
  try {
    for (uint64_t block = 0; block < launch.shape.grid.volume(); ++block) {
      start_block(machine, block);
      machine.run(kernel.body);
      if (options.progress != nullptr) ++options.progress->done;
    }
  } catch (const LaunchStopped&) {
    trace.ran_to_end = false;
  }
  for (const Allocation& allocation : device.allocations()) trace.regions.push_back(allocation.region);
  trace.findings = machine.findings.list();
  return trace;
}

}  // namespace warploom::tile
