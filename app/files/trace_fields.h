// The names under which a trace file keeps each field. They are part of the format: add, and never rename.
// A reader leaves a field that a file lacks at its default.
#pragma once

#include "app/run/run.h"

namespace warploom::app {

// Each calls field(name, member) for all of a struct's saved members, to write them or to read them.
#define FIELD(member) field(#member, it.member)

// clang-format off
void for_fields(auto& field, Dim3& it) { FIELD(x); FIELD(y); FIELD(z); }
void for_fields(auto& field, LaunchShape& it) { FIELD(grid); FIELD(block); FIELD(dynamic_shared_bytes); FIELD(cluster); }
void for_fields(auto& field, Region& it) {
  FIELD(name); FIELD(space); FIELD(bytes); FIELD(element_bytes); FIELD(shape);
}
void for_fields(auto& field, WarpDetail& it) { FIELD(events); FIELD(places); FIELD(values); FIELD(spans); FIELD(peers); }
void for_fields(auto& field, TileEvent& it) {
  FIELD(kind); FIELD(operation); FIELD(line); FIELD(shape); FIELD(values); FIELD(places); FIELD(array_shape);
}
void for_fields(auto& field, BlockDetail& it) {
  FIELD(block); FIELD(complete); FIELD(warps); FIELD(tile_events); FIELD(operations); FIELD(signals); FIELD(maps);
}
void for_fields(auto& field, Occupancy& it) {
  FIELD(blocks_per_sm); FIELD(possible); FIELD(limiter); FIELD(carveout); FIELD(carved_out_bytes);
}
void for_fields(auto& field, Replay& it) {
  FIELD(instructions); FIELD(divergent_branches); FIELD(lost_warps); FIELD(lost_at_line);
}
void for_fields(auto& field, TimingDetail& it) {
  FIELD(replay);
  FIELD(timed_blocks); FIELD(stalls); FIELD(achieved_occupancy); FIELD(l1_bytes); FIELD(l2_bytes); FIELD(dram_bytes);
  FIELD(dram_peak_share); FIELD(bound);
}
void for_fields(auto& field, ProbedCycles& it) { FIELD(cycles); FIELD(start_up); FIELD(fewest); FIELD(most); }
void for_fields(auto& field, MeasuredDetail& it) { FIELD(fewest_cycles); FIELD(most_cycles); FIELD(overhead); }
void for_fields(auto& field, TileTraffic::Way& it) { FIELD(tiles); FIELD(bytes); FIELD(sectors); }
void for_fields(auto& field, TileTraffic& it) { FIELD(loads); FIELD(stores); }
void for_fields(auto& field, BufferSummary& it) { FIELD(name); FIELD(crc32); FIELD(sum); FIELD(samples); }
void for_fields(auto& field, Finding& it) {
  FIELD(kind); FIELD(severity); FIELD(file); FIELD(line); FIELD(message); FIELD(instruction); FIELD(block);
  FIELD(thread); FIELD(buffer); FIELD(index); FIELD(count); FIELD(cost);
}
void for_fields(auto& field, Trace& it) {
  FIELD(origin); FIELD(device); FIELD(shape); FIELD(cycles); FIELD(microseconds); FIELD(least_microseconds);
  FIELD(registers_per_thread); FIELD(as_probed); FIELD(masked);
  FIELD(threads_per_tile_block); FIELD(occupancy); FIELD(timing); FIELD(measured); FIELD(tile_traffic); FIELD(regions);
  FIELD(ran_to_end); FIELD(totals); FIELD(warp_runs); FIELD(details); FIELD(buffers); FIELD(printed); FIELD(findings);
}
void for_fields(auto& field, sass::Code& it) {
  FIELD(architecture); FIELD(registers); FIELD(static_shared_bytes); FIELD(local_bytes); FIELD(required_threads);
  FIELD(instructions);
}
void for_fields(auto& field, Code& it) {
  FIELD(key); FIELD(name); FIELD(symbol); FIELD(file); FIELD(compiler); FIELD(log); FIELD(architecture);
  FIELD(as_written); FIELD(ptx); FIELD(machine); FIELD(tile_ir); FIELD(host_function);
}
void for_fields(auto& field, Side& it) { FIELD(code); FIELD(trace); FIELD(date); }
void for_fields(auto& field, Sides::Array& it) { FIELD(name); FIELD(element); FIELD(count); FIELD(shape); }
void for_fields(auto& field, Sides& it) { FIELD(fingerprint); FIELD(arrays); FIELD(simulated); FIELD(measured); }
void for_fields(auto& field, TwinBuffer& it) {
  FIELD(name); FIELD(agrees); FIELD(worst_index); FIELD(threads_value); FIELD(tiles_value);
}
void for_fields(auto& field, TileChoice& it) {
  FIELD(architecture); FIELD(threads); FIELD(registers); FIELD(shared_bytes); FIELD(uses_tma); FIELD(uses_tensor_cores);
  FIELD(problem);
}
void for_fields(auto& field, Number& it) { FIELD(is_real); FIELD(integer); FIELD(real); }
void for_fields(auto& field, Scenario& it) { FIELD(name); FIELD(text); FIELD(files); }
void for_fields(auto& field, Run& it) {
  FIELD(settings); FIELD(gpu); FIELD(main); FIELD(twin); FIELD(twin_problem); FIELD(twin_buffers); FIELD(beneath);
  FIELD(beneath_problem); FIELD(choices); FIELD(spare_codes);
}
// clang-format on

void for_fields(auto& field, Profile& it) {
  FIELD(name);
  FIELD(standing);
  for (const Profile::Field& figure : Profile::fields()) {
    std::visit([&](auto member) { field(figure.key, it.*member); }, figure.member);
  }
}

#undef FIELD

// Lists of these are kept as their bytes.
template <typename T>
constexpr bool kIsBulk = std::is_trivially_copyable_v<T>;
static_assert(sizeof(Event) == 24 && sizeof(Place) == 8 && sizeof(Span) == 16 && sizeof(WarpRun) == 12 &&
                  sizeof(Totals) == 88 && sizeof(TimingDetail::Stalls) == 64 && sizeof(sass::Instruction) == 24 &&
                  sizeof(PeerAccess) == 40 && sizeof(AsyncEvent) == 80 && sizeof(SignalEvent) == 24 &&
                  sizeof(TensorMap) == 136,
              "a change to these needs a new format, and a migration");

}  // namespace warploom::app
