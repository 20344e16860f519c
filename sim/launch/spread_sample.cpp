#include "sim/launch/spread_sample.h"

namespace warploom::launch {
namespace {

// Neighbours share data, so they are taken together.
constexpr uint64_t kStretches = 32;

Options only_timing(const Options& all) {
  return {.cold_caches = all.cold_caches, .checks = false, .journal = all.journal};
}

}  // namespace

SpreadSample::SpreadSample(const Orders& orders)
    : options_(only_timing(orders.options)),
      orders_{orders.state, orders.preparation, options_, orders.occupancy, orders.uploaded_bytes},
      spots_(options_, orders.preparation, orders.state.launch.shape),
      crew_(orders_, spots_, false, is_in_vain_),
      timer_(orders_, crew_, false) {}

timing::Model* SpreadSample::run(uint64_t instructions) {
  const LaunchShape& shape = orders_.state.launch.shape;
  const uint64_t size = shape.cluster_size();
  const uint64_t clusters = shape.clusters().volume();
  const uint64_t wanted = timer_.start_anywhere(instructions / clusters) / size;
  const uint64_t stretches = std::min(kStretches, wanted);
  for (uint64_t i = 0; i < stretches; ++i) {
    const auto share = [&](uint64_t of) { return of * (i + 1) / stretches - of * i / stretches; };
    // Even steps could fall on one column of the grid, so each stretch has a place of its own in its part.
    const uint64_t length = share(wanted);
    const uint64_t gap = share(clusters - wanted);
    const uint64_t first =
        wanted * i / stretches + (clusters - wanted) * i / stretches + timing::hashed(i + 1) % (gap + 1);
    if (!crew_.runner.run(first * size, (first + length) * size)) return nullptr;
  }
  return crew_.runner.finish() ? timer_.model() : nullptr;
}

}  // namespace warploom::launch
