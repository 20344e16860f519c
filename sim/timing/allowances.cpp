#include "sim/timing/allowances.h"

namespace warploom::timing {

Allowances::Allowances(const Device& device, double share, uint64_t most_bytes) {
  if (share >= 1) return;
  for (const Allocation& it : device.allocations()) {
    const uint64_t bytes = it.bytes().size();
    if (bytes == 0 || bytes > most_bytes) continue;
    buffers_[(it.address + bytes - 1) / costs::kLineBytes] = {it.address / costs::kLineBytes, double(bytes) * share};
  }
}

bool Allowances::take(Line line) {
  const auto found = buffers_.lower_bound(line.number);
  if (found == buffers_.end() || found->second.first_line > line.number) return true;
  return (found->second.bytes_left -= bytes_in(line.sectors)) >= 0;
}

}  // namespace warploom::timing
