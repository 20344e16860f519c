#include "sim/costs/meter.h"

#include <algorithm>

namespace warploom::costs {

RequestCost Memo::work_out(const Access& access) {
  return costs::cost_of(access.area.space, access.offsets(), access.lanes, access.site->machine_bytes,
                        access.site->kind == ptx::MemoryUse::Kind::load);
}

void Meter::accesses(const Access& access) {
  if (!access.reaches_machine()) return;
  const RequestCost cost = memo_.cost_of(access);
  count_request(totals_[access.site->instruction], access.area.space, cost, access.starts_request);
  if (!access.site->is_asynchronous) examples_.offer(block_, access, cost);
}

void Meter::loads_again(const Access& like, uint64_t times, const Extent& /*reach*/) {
  if (like.reaches_machine())
    count_request(totals_[like.site->instruction], like.area.space, memo_.cost_of(like), true, times);
}

// Bulk copies and wgmma use all the banks in every pass, and fetch only the sectors that they need.
void Meter::starts(const AsyncOperation& operation) {
  if (operation.kind == AsyncKind::copy) return;
  Totals& totals = totals_[operation.instruction];
  const uint64_t passes = divide_up(operation.bytes, kLineBytes);
  ++totals.shared_requests;
  totals.wavefronts += passes;
  totals.ideal_wavefronts += passes;
  const Piece* piece = operation.is_echo ? nullptr : operation.global_piece();
  if (piece == nullptr) return;
  uint64_t sectors = 0;
  for (const Extent& run : piece->runs) sectors += divide_up(run.end, kSectorBytes) - run.first / kSectorBytes;
  ++totals.global_requests;
  totals.sectors += sectors;
  totals.ideal_sectors += sectors;
}

void TileMeter::moves_tile(const TileAccess& access) {
  TileTraffic::Way& way = access.kind == TileEvent::Kind::load ? traffic_.loads : traffic_.stores;
  std::vector<uint64_t> sectors;
  std::array<uint64_t, 251> recent{};  // spares the sort most of the repeats, even in a tile that goes down columns
  for (size_t cell = 0; cell < access.addresses.size(); ++cell) {
    if (access.memory[cell] == nullptr) continue;
    way.bytes += access.cell_bytes;
    const uint64_t sector = access.addresses[cell] / kSectorBytes;
    if (std::exchange(recent[sector % recent.size()], sector) != sector) sectors.push_back(sector);
  }
  std::ranges::sort(sectors);
  way.sectors += std::ranges::unique(sectors).begin() - sectors.begin();
  ++way.tiles;
}

}  // namespace warploom::costs
