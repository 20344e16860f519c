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
  examples_.offer(block_, access, cost);
}

void TileMeter::moves_tile(const TileAccess& access) {
  TileTraffic::Way& way = access.kind == TileEvent::Kind::load ? traffic_.loads : traffic_.stores;
  std::vector<uint64_t> sectors;
  for (size_t cell = 0; cell < access.addresses.size(); ++cell) {
    if (access.memory[cell] == nullptr) continue;
    way.bytes += access.cell_bytes;
    const uint64_t sector = access.addresses[cell] / kSectorBytes;
    if (sectors.empty() || sectors.back() != sector) sectors.push_back(sector);
  }
  std::ranges::sort(sectors);
  way.sectors += std::ranges::unique(sectors).begin() - sectors.begin();
  ++way.tiles;
}

}  // namespace warploom::costs
