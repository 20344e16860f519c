#include "sim/timing/product_queues.h"

namespace warploom::timing {

// Whatever the type, a product has 64 rows and is 32 bytes deep. So its time goes by its columns, unless its
// operands take longer to come out of shared memory.
Cycle ProductQueues::start(Cycle now, int core, const Duty& product) {
  constexpr int kRows = 64;
  constexpr double kDepthBytes = 32;
  const double passes = (product.columns + (product.reads_a ? kRows : 0)) * kDepthBytes / costs::kLineBytes;
  const double cycles = std::max(product.columns * gpu_.wgmma_column_cycles, passes);
  const double done = cores_[core].serve(double(now), cycles);
  reads_.emplace(Cycle(done - cycles), passes / kSchedulers);
  catch_up(now);
  return Cycle(done + gpu_.wgmma_latency);
}

}  // namespace warploom::timing
