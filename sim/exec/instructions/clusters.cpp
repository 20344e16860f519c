// The cluster's barrier, and addresses in the shared memory of its other blocks.
#include "sim/exec/instructions/families.h"
#include "sim/exec/phases.h"

namespace warploom::exec {
namespace {

using ptx::Type;

// A block's own rank gives the plain address, as on the GPU.
void map_address(Decoder& d) {
  d.emit([from = d.source(1, d.type()), ranks = d.source(2, Type::u32), to = d.result(0, d.type())](Warp& warp) {
    for (const int lane : LanesOf(warp.active)) {
      const uint64_t address = warp.get(from, lane);
      const int rank = int(std::min<uint64_t>(warp.get(ranks, lane), kMostBlocksInCluster));
      warp.set(to, lane,
               address >> 32 << 32 | Program::with_peer(address, rank == warp.block->rank ? Area::kOwn : rank));
    }
  });
}

void rank_of_address(Decoder& d) {
  d.emit([from = d.source(1, d.type()), to = d.result(0, Type::u32)](Warp& warp) {
    for (const int lane : LanesOf(warp.active)) {
      const int peer = warp.context->state.program.peer_in(warp.get(from, lane));
      warp.set(to, lane, peer == Area::kOwn ? warp.block->rank : peer);
    }
  });
}

}  // namespace

void decode_cluster_barrier(Decoder& d) {
  d.ignore({"cluster", "aligned", "release", "acquire"});
  const int instruction = d.index();
  if (d.require_one_of({"arrive", "wait"}) == 0) {
    d.segment().control = ptx::Control::none;
    d.emit([=, is_relaxed = d.take("relaxed")](Warp& warp) {
      arrive_at_cluster_barrier({warp, instruction, warp.active, is_relaxed});
    });
    return;
  }
  d.segment().control = ptx::Control::phase_wait;
  d.emit([](Warp& warp) {
    for (const int lane : LanesOf(warp.active)) warp.awaited[lane] = {};
  });
  d.wait_for_others();
  d.emit([=](Warp& warp) { take_phase({warp, instruction, warp.active}); });
}

const Family& cluster_family() {
  static const Family family{{Opcode::mapa, map_address}, {Opcode::getctarank, rank_of_address}};
  return family;
}

}  // namespace warploom::exec
