#include "app/debug/debugger.h"

namespace warploom::debug {
namespace {

struct WalkTaker final : Visitor {
  void leaves(LiveBlock& block) override { walk = std::move(block.walker.walk()); }
  Walk walk;
};

}  // namespace

Debugger::Debugger(const Subject& subject, const gpu::Compiler& compiler, Progress* progress)
    : replay_(compile_listing(subject.job, subject.gpu.architecture, compiler, progress, subject.saved_codes),
              subject.job, subject.gpu, subject.instruction_budget),
      atlas_(replay_),
      historian_(replay_, atlas_) {
  report_to(progress);
}

const Walk& Debugger::walk_of(uint64_t block) {
  if (walk_ && walk_->block == block) return *walk_;
  WalkTaker taker;
  replay_.visit(block, taker);
  if (taker.walk.stops.empty()) refuse("debug.never_starts"_id, {{"block", shape().grid.name_of(block)}});
  return walk_.emplace(std::move(taker.walk));
}

Question Debugger::about(const std::string& element, uint64_t block) const {
  const Object it = find_element(replay_, atlas_, element);
  return {.address = it.address, .block = block, .as = it.type->element};
}

Question Debugger::about(size_t buffer, uint64_t index) const {
  const Element element = replay_.inputs().buffers[buffer].element;
  return {.address = replay_.address_of_buffer(buffer) + index * bytes_of(element), .as = element};
}

}  // namespace warploom::debug
