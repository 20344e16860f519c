#include "sim/timing/copy_engine.h"

namespace warploom::timing {

// An SM fetches a tensor map when it first needs it.
double CopyEngine::begin(Cycle now, const Transfer& transfer) {
  if (transfer.map != nullptr)
    engine_.hold_until(maps_.try_emplace(transfer.map, double(now) + gpu_.tensor_map_latency).first->second);
  return engine_.serve(double(now), gpu_.bulk_copy_cycles);
}

// The engine asks for a line at a time, however little of it a narrow box needs. It does not go through L1.
double CopyEngine::load(double now, std::span<const Line> lines) {
  double back = now;
  for (const Line line : lines) {
    now = engine_.serve(now, std::max(bytes_in(line.sectors) / gpu_.bulk_read_bytes, gpu_.bulk_line_cycles));
    back = std::max(back, memory_.read_in_bulk(now, sm_, line));
  }
  return std::max(back - gpu_.l1_latency, now) + gpu_.bulk_load_latency;
}

// A store counts as complete once it has left the SM, which can be only so far ahead of L2.
// A reduction sends a packet more for each line, to say what to do.
double CopyEngine::store(double now, std::span<const Line> lines, bool reduces) {
  double taken = now;
  for (const Line line : lines) {
    const int packets = sector_count(line.sectors) + reduces;
    now = engine_.serve(now, std::max(packets * costs::kSectorBytes / gpu_.sm_write_bytes, gpu_.bulk_line_cycles));
    taken = std::max(taken, reduces ? memory_.update(now, sm_, line, packets, gpu_.l2_float_atomic_cycles)
                                    : memory_.write(now, sm_, line, packets));
  }
  engine_.hold_until(taken - gpu_.sm_write_buffer_bytes / gpu_.sm_write_bytes);
  return engine_.free_at() + gpu_.bulk_store_latency;
}

double CopyEngine::send(double now, double bytes) {
  return link_.serve(now, bytes / gpu_.remote_shared_bytes) + gpu_.remote_shared_latency / 2;
}

Cycle CopyEngine::start(Cycle now, const Transfer& transfer, std::span<const Line> lines) {
  using Way = Transfer::Way;
  switch (transfer.way) {
    case Way::echo:
      // The read itself was counted as coming to this SM.
      return Cycle(
          std::max(last_, memory_.echo(sm_ + (transfer.peer != 0 ? transfer.peer : first_peer_), transfer.bytes)));
    case Way::in:
      first_peer_ = transfer.peer;
      last_ = load(begin(now, transfer), lines);
      break;
    case Way::out: last_ = store(begin(now, transfer), lines, false); break;
    case Way::reduces: last_ = store(begin(now, transfer), lines, true); break;
    case Way::across: last_ = send(begin(now, transfer) + gpu_.bulk_load_latency, transfer.bytes); break;
    case Way::stores: last_ = send(double(now), transfer.bytes); break;
  }
  return Cycle(last_);
}

// When the link is full, the SM's other requests wait too.
Cycle CopyEngine::reach_peer(Cycle now, const Request& request) {
  const double sent =
      link_.serve(double(now), request.remote_lines * gpu_.remote_line_cycles +
                                   request.remote_sectors * costs::kSectorBytes / gpu_.remote_shared_bytes);
  shared_.hold_until(sent - gpu_.remote_shared_latency);
  return Cycle(sent + gpu_.remote_shared_latency);
}

}  // namespace warploom::timing
