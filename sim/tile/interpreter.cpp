#include "sim/tile/interpreter.h"

#include <algorithm>

#include "sim/core/bytes.h"
#include "sim/core/error.h"
#include "sim/device/occupancy.h"
#include "sim/ptx/module.h"
#include "sim/tile/step.h"

namespace warploom::tile {
namespace {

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

}  // namespace

Globals place_globals(const Module& module, Device& device) {
  Globals globals;
  for (const Global& global : module.globals) {
    Cells cells;
    unpack_constant(global.type, global.bytes, cells);
    const int bytes = bytes_of(global.type.scalar);
    const Allocation& allocation =
        device.allocate({ptx::readable_name(global.name), ptx::Space::global, cells.size() * bytes, bytes});
    for (size_t i = 0; i < cells.size(); ++i) std::memcpy(allocation.memory.data() + i * bytes, &cells[i], bytes);
    globals[global.name] = allocation.address;
  }
  return globals;
}

Exit Machine::run(const Body& body) {
  for (const Op& op : body.ops) {
    Step step(*this, op);
    op.kind->run(step);
    work += 1 + (op.results.empty() ? 0 : values[op.results.front()].size() / kWarpSize);
    if (work > instruction_budget) {
      step.stop(FindingKind::limit, {"tile.limit"_id, {{"limit", instruction_budget}}});
    }
    if (exit != Exit::none) break;
    if (listeners(Topic::tile_values) != 0 && is_worth_showing(step))
      step.show(TileEvent::Kind::compute, step.result_type(), step.out());
  }
  if (progress != nullptr) progress->stop_if_cancelled();
  return std::exchange(exit, Exit::none);
}

Outcome interpret(const LaunchState& state) {
  const Function& kernel = state.kernel;
  const Launch& launch = state.launch;
  require_valid(launch.shape);
  const std::vector<uint32_t> offsets = kernel.parameter_offsets();
  if (launch.parameters.size() != offsets.back())
    refuse("launch.parameter_bytes"_id, {{"wanted", offsets.back()}, {"given", launch.parameters.size()}});

  Machine machine{state};
  machine.values.resize(kernel.value_types.size());
  for (size_t i = 0; i < kernel.body.arguments.size(); ++i) {
    const Scalar scalar = kernel.value_types[kernel.body.arguments[i]].scalar;
    machine.values[kernel.body.arguments[i]] = {
        low_bits(read_bits(&launch.parameters[offsets[i]], bytes_of(scalar)), bits_of(scalar))};
  }

  if (state.progress != nullptr) state.progress->begin("stage.interpreting_tiles"_id, launch.shape.grid.volume());
  try {
    for (; machine.block < launch.shape.grid.volume(); ++machine.block) {
      machine.work = 0;
      state.observers.start(machine.block, 0, machine.audience);
      state.observers.resume(machine.block, 0);
      machine.run(kernel.body);
      state.observers.end();
      if (state.progress != nullptr) ++state.progress->done;
    }
  } catch (const LaunchStopped&) {
    return {false, machine.findings.list(), std::move(machine.printed)};
  }
  return {true, machine.findings.list(), std::move(machine.printed)};
}

}  // namespace warploom::tile
