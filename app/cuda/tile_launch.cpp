#include "app/cuda/tile_launch.h"

#include "sim/launch/tiles.h"

namespace warploom::runtime {
namespace {

class TileJournalKeeper final : public Observer {
 public:
  TileJournalKeeper(Device& device, Journal& journal) : device_(device), journal_(journal) {}

  void block_starts(uint64_t /*block*/, size_t /*seat*/, Attention attention) override {
    attention.listen(Topic::accesses);
  }

  // Cells that lie end to end are noted together.
  void moves_tile(const TileAccess& access) override {
    Allocation* allocation = nullptr;
    for (size_t cell = 0; cell < access.addresses.size(); ++cell) {
      if (access.memory[cell] == nullptr) continue;
      const Address first = access.addresses[cell];
      uint64_t bytes = access.cell_bytes;
      while (cell + 1 < access.addresses.size() && access.memory[cell + 1] != nullptr &&
             access.addresses[cell + 1] == first + bytes)
        ++cell, bytes += access.cell_bytes;
      if (allocation == nullptr || first - allocation->address >= allocation->bytes().size())
        allocation = &device_.allocation(device_.near(first)->index);
      note(access.kind, *allocation, first, bytes);
    }
  }

  ByAllocation<Use> uses;

 private:
  void note(TileEvent::Kind kind, Allocation& allocation, Address first, uint64_t bytes) {
    const Extent extent{first - allocation.address, first - allocation.address + bytes};
    Use& use = uses[allocation.index];
    if (kind != TileEvent::Kind::store) use.read.add(extent);
    if (kind == TileEvent::Kind::load) return;
    if (kind == TileEvent::Kind::store) use.stored.add(extent);
    use.written.add(extent);
    journal_.save(allocation.index, extent);
    if (allocation.written) allocation.written->add(extent.first, bytes);
  }

  Device& device_;
  Journal& journal_;
};

}  // namespace

// Every tile passes through L2, and each byte that was reached comes from DRAM or goes there once.
uint64_t cycles_by_traffic(const Profile& gpu, const TileTraffic& traffic, const Journal& journal) {
  double reached = 0;
  for (const auto& [allocation, use] : journal.uses) {
    for (const Extent& it : {use.read, use.written}) reached += it.empty() ? 0 : double(it.end - it.first);
  }
  const auto moved = double(traffic.loads.bytes + traffic.stores.bytes);
  const double dram_bytes_per_cycle = 1000 * gpu.dram_gb_per_second * gpu.dram_efficiency / gpu.clock_mhz;
  return uint64_t(gpu.launch_latency + gpu.l2_latency + gpu.retire_latency +
                  std::max(moved / gpu.l2_bytes_per_cycle, std::min(reached, moved) / dram_bytes_per_cycle));
}

Trace interpret_tiles(Runtime& runtime, const Function& function, const Launch& launch, Journal& journal) {
  const app::Sources files = runtime.host.sources();
  tile::Sources sources;
  for (const gpu::SourceFile& file : files.files) sources[file.name] = file.text;
  TileJournalKeeper keeper(runtime.device, journal);
  launch::Options options = runtime.options.simulation;
  options.onlookers.push_back(&keeper);
  Trace trace = launch::interpret(function.tile_code->module, *function.tiles, launch, runtime.device, options, sources,
                                  &function.tile_code->globals);
  journal.uses = keeper.uses.take();
  return trace;
}

}  // namespace warploom::runtime
