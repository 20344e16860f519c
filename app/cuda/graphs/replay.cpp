#include "app/cuda/graphs/replay.h"

namespace warploom::runtime {

Replay::Replay(Runtime& runtime, Plan plan, std::vector<int> streams)
    : plan_(std::move(plan)), streams_(std::move(streams)), start_(runtime.timeline.end_of(streams_.front())) {}

void Replay::perform(Runtime& runtime, const Plan::Step& step) {
  const int stream = streams_[step.branch];
  Moment after = start_;
  for (const size_t earlier : step.after) after.join(ends_[earlier]);
  runtime.timeline.enqueue(stream, {}, after);
  const Runtime::InAGraph in_a_graph(runtime, step.node);
  if (step.node.perform) step.node.perform(runtime, Runtime::handle_of(stream));
  ends_.push_back(runtime.timeline.end_of(stream));
}

std::optional<HostCall> Replay::advance(Runtime& runtime) {
  while (ends_.size() < plan_.steps.size()) {
    const Plan::Step& step = plan_.steps[ends_.size()];
    perform(runtime, step);
    if (step.node.type == cudaGraphNodeTypeHost && !runtime.fault) return step.node.host_call;
  }
  Moment end;
  for (const Moment& it : ends_) end.join(it);
  runtime.timeline.enqueue(streams_.front(), {}, end);
  return std::nullopt;
}

}  // namespace warploom::runtime
