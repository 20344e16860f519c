#include "sim/launch/crew.h"

namespace warploom::launch {

Crew::Crew(const Orders& orders, bool is_one_of_many)
    : runner(orders.state, uint64_t(orders.state.gpu.sms) * orders.blocks_per_sm),
      meter(orders.state.program.sites.size(), runner.context().totals),
      recorder(orders.state.kernel.flow, orders.state.launch.shape.warps_per_block(), orders.rooms) {
  exec::Context& context = runner.context();
  const Options& options = orders.options;
  const int warps = orders.state.launch.shape.warps_per_block();
  const bool wants_every_byte = options.journal != nullptr && options.journal->wants_every_byte;

  context.observers.add(meter);
  context.observers.add(recorder);
  if (options.journal != nullptr) context.observers.add(journal_keeper.emplace(*options.journal));
  // Footprints show whether two crews interfered.
  if (options.checks || is_one_of_many) context.observers.add(footprint.emplace(orders.scope, wants_every_byte));
  if (options.checks) context.observers.add(races.emplace(context.reporter, context.regions, orders.scope, warps));
}

}  // namespace warploom::launch
