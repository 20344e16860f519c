#include "sim/launch/crew.h"

namespace warploom::launch {

Crew::Crew(const Orders& orders, const SpotCheck& spots, bool is_one_of_many, std::atomic<bool>& is_in_vain)
    : runner(orders.state, uint64_t(orders.state.gpu.sms) * orders.occupancy.blocks_per_sm, is_in_vain),
      meter(orders.state.program.sites.size(), runner.context().totals),
      mask_meter(orders.preparation.mask_meter),
      recorder(orders.state.kernel.flow, orders.state.launch.shape, orders.rooms) {
  exec::Context& context = runner.context();
  const Options& options = orders.options;
  const bool wants_every_byte = options.journal != nullptr && options.journal->wants_every_byte;

  context.observers.add(meter, &spots.counted);
  if (spots.is_possible())
    context.observers.add(tally.emplace(orders.state.kernel.flow.segments.size()), &spots.counted);
  if (mask_meter.has_work()) context.observers.add(mask_meter);
  context.observers.add(recorder);
  if (const UnrolledLoops& loops = orders.preparation.unrolled_loops; !loops.all.empty()) {
    context.observers.add(regrouper.emplace(loops, orders.state.launch.shape.warps_per_block(),
                                            [this](const auto& it) {
                                              it.correct(runner.context().totals);
                                              if (listener != nullptr) listener->correct(it);
                                            }),
                          &spots.counted);
  }
  if (orders.preparation.clock_use.reads) {
    context.observers.add(clock.emplace(orders.state.gpu, orders.state.launch.shape, options.start_microseconds,
                                        orders.earlier_timeline));
    context.clock = &*clock;
  }
  if (options.demand != nullptr)
    context.observers.add(
        demand_meter.emplace(orders.state.program.sites.size(), orders.state.launch.shape.warps_per_block()),
        &spots.typical);
  if (options.journal != nullptr) context.observers.add(journal_keeper.emplace(*options.journal));
  for (Observer* onlooker : options.onlookers) context.observers.add(*onlooker);
  // Footprints show whether two crews interfered.
  if (options.checks || is_one_of_many) context.observers.add(footprint.emplace(orders.scope, wants_every_byte));
  if (!options.checks) return;
  const exec::LaunchState& state = orders.state;
  const checks::Checker::Setup setup{state.kernel,
                                     state.launch.shape,
                                     state.device,
                                     orders.scope,
                                     orders.preparation.origins,
                                     orders.preparation.survey,
                                     state.program.variable_offsets,
                                     orders.races,
                                     is_in_vain};
  checker.emplace(setup, context.regions, context.reporter).join(context.observers, &spots.checked);
}

uint64_t Crew::instructions_so_far() {
  const exec::Context& context = runner.context();
  uint64_t instructions = 0;
  for (const ptx::Segment& segment : context.state.kernel.flow.segments)
    instructions += context.totals[segment.first].executions * (segment.end - segment.first);
  return instructions;
}

}  // namespace warploom::launch
