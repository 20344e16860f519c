#include "app/workspace/run.h"

namespace warploom::app {

const Kernel* Sides::common_kernel() const {
  return simulated && measured && simulated->code->ptx == measured->code->ptx ? simulated->kernel() : nullptr;
}

std::optional<analysis::Comparison> Sides::comparison() const {
  if (!simulated || !measured) return std::nullopt;
  return analysis::compare(common_kernel(), simulated->trace, measured->trace);
}

const Sides* Run::tiles() const {
  if (twin) return &*twin;
  return main.simulated && main.simulated->code->tiles != nullptr ? &main : nullptr;
}

std::vector<Finding> Run::findings() const {
  std::vector<Finding> all;
  for (const Sides* sides : {&main, twin ? &*twin : nullptr}) {
    if (sides != nullptr && sides->simulated)
      all.insert(all.end(), sides->simulated->trace.findings.begin(), sides->simulated->trace.findings.end());
  }
  rank(all);
  return all;
}

}  // namespace warploom::app
