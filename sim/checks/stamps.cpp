#include "sim/checks/stamps.h"

namespace warploom::checks {

void Shadow::cover(uint64_t bytes, int new_shift) {
  for (Pages* stamps : {&writes, &reads, &other_reads, &beneath}) {
    const size_t cells = divide_up(bytes, 1 << new_shift);
    Pages finer(cells * sizeof(Stamp), stamps == &writes ? Pages::Use::dense : Pages::Use::sparse);
    for (size_t cell = 0; *stamps && cell < cells; ++cell) {
      const Stamp stamp = stamps->as<Stamp>()[cell >> (shift - new_shift)];
      if (stamp.time != 0) finer.as<Stamp>()[cell] = stamp;
    }
    *stamps = std::move(finer);
  }
  shift = new_shift;
}

void Stamps::settle(const Area& area, const Extent& bytes) {
  const bool is_shared = area.space == ptx::Space::shared;
  if (!is_shared && shadow_of(area) == nullptr) return;
  const Shadow& shadow = shadow_for(area, 4);
  for (size_t cell = bytes.first >> shadow.shift; cell << shadow.shift < bytes.end; ++cell) {
    shadow.writes.as<Stamp>()[cell] = {is_shared ? ordering_.cluster_start() : 0};
    if (shadow.reads.as<Stamp>()[cell].time == 0) continue;
    shadow.reads.as<Stamp>()[cell].time = shadow.other_reads.as<Stamp>()[cell].time = 0;
  }
}

}  // namespace warploom::checks
