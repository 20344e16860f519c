#include "sim/launch/tiles.h"

#include "sim/costs/meter.h"
#include "sim/trace/recorder.h"

namespace warploom::launch {

Trace interpret(const tile::Module& module, const tile::Function& kernel, const Launch& launch, Device& device,
                const Options& options, const tile::Sources& sources, const tile::Globals* globals) {
  Trace trace{.shape = launch.shape, .tile_traffic = TileTraffic()};
  const EventRooms rooms = options.event_rooms();
  costs::TileMeter meter(*trace.tile_traffic);
  TileRecorder recorder(device, rooms, trace.details);
  Observers observers;
  observers.add(meter);
  observers.add(recorder);
  for (Observer* onlooker : options.onlookers) observers.add(*onlooker);

  const tile::Globals placed = globals != nullptr ? *globals : tile::place_globals(module, device);
  tile::Outcome outcome = tile::interpret(
      {module, kernel, launch, device, sources, placed, observers, options.instruction_budget, options.progress});
  trace.ran_to_end = outcome.ran_to_end;
  trace.findings = std::move(outcome.findings);
  trace.printed = std::move(outcome.printed);
  for (const Allocation& allocation : device.allocations()) trace.regions.push_back(allocation.region);
  return trace;
}

}  // namespace warploom::launch
