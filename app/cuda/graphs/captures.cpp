#include "app/cuda/graphs/captures.h"

#include <algorithm>
#include <set>

namespace warploom::runtime {
namespace {

[[noreturn]] void spoil(Capture& capture, cudaError_t code, MessageId why) {
  capture.is_spoilt = true;
  fail(code, kFailedCall, why);
}

// A node's edges are added with it, so one pass backward finds all that lead to the end.
bool leads_to_one_end(const Graph& graph, const std::vector<Address>& end) {
  std::set<Address> leading(end.begin(), end.end());
  for (size_t i = graph.edges.size(); i-- > 0;) {
    if (leading.contains(graph.edges[i].to)) leading.insert(graph.edges[i].from);
  }
  return leading.size() == graph.nodes.size();
}

}  // namespace

void Captures::begin(int stream, cudaStreamCaptureMode mode, uint64_t thread) {
  if (timeline_.is_default(stream)) fail(cudaErrorStreamCaptureUnsupported, kFailedCall, "capture.default_stream"_id);
  if (of(stream) != nullptr) fail(cudaErrorIllegalState, kFailedCall, "capture.begun_already"_id);
  const Address graph = graphs_.add();
  captures_[graph] = {graph, stream, mode, thread, {{stream, {}}}};
}

Address Captures::end(int stream, uint64_t thread) {
  Capture* const open = of(stream);
  if (open == nullptr) fail(cudaErrorIllegalState, kFailedCall, "capture.not_begun"_id);
  if (open->origin != stream) spoil(*open, cudaErrorStreamCaptureUnmatched, "capture.other_stream"_id);
  if (open->thread != thread && open->mode != cudaStreamCaptureModeRelaxed)
    spoil(*open, cudaErrorStreamCaptureWrongThread, "capture.other_thread"_id);
  const Capture it = std::move(captures_.extract(open->graph).mapped());
  if (!it.is_spoilt && leads_to_one_end(graphs_.graph(it.graph), it.ends.at(stream))) return it.graph;
  graphs_.remove_graph(it.graph);
  if (it.is_spoilt) fail(cudaErrorStreamCaptureInvalidated, kFailedCall, "capture.spoilt"_id);
  fail(cudaErrorStreamCaptureUnjoined, kFailedCall, "capture.unjoined"_id);
}

Capture* Captures::of(int stream) {
  const auto found = std::ranges::find_if(captures_, [&](const auto& it) { return it.second.ends.contains(stream); });
  return found == captures_.end() ? nullptr : &found->second;
}

Capture* Captures::taking_from(int stream) {
  for (auto& [graph, capture] : captures_) {
    const auto takes_turns = [&](const auto& end) { return timeline_.takes_turns_with(end.first) == stream; };
    if (std::ranges::any_of(capture.ends, takes_turns))
      spoil(capture, cudaErrorStreamCaptureImplicit, "capture.uses_default_stream"_id);
  }
  Capture* const capture = of(stream);
  if (capture != nullptr && capture->is_spoilt)
    fail(cudaErrorStreamCaptureInvalidated, kFailedCall, "capture.spoilt"_id);
  return capture;
}

void Captures::add(int stream, Node node) {
  Capture& capture = *of(stream);
  capture.ends[stream] = {graphs_.add_node(capture.graph, std::move(node), capture.ends[stream])};
}

bool Captures::wait(int stream, const Event& event) {
  Capture* const own = taking_from(stream);
  if (!event.captured || !is_going_on(event.captured->graph)) {
    if (own != nullptr && event.moment) spoil(*own, cudaErrorStreamCaptureIsolation, "capture.outside_event"_id);
    return own != nullptr;
  }
  Capture& capture = captures_.at(event.captured->graph);
  if (own != nullptr && own != &capture) spoil(*own, cudaErrorStreamCaptureMerge, "capture.outside_event"_id);
  if (timeline_.is_default(stream)) spoil(capture, cudaErrorStreamCaptureImplicit, "capture.default_stream"_id);
  std::vector<Address>& end = capture.ends[stream];
  for (const Address node : event.captured->nodes) {
    if (std::ranges::count(end, node) == 0) end.push_back(node);
  }
  return true;
}

void Captures::forbid_in(int stream) {
  if (Capture* capture = taking_from(stream))
    spoil(*capture, cudaErrorStreamCaptureUnsupported, "capture.forbidden"_id);
}

void Captures::forbid_for(const Event& event) {
  if (!event.captured) return;
  require_argument(is_going_on(event.captured->graph), "capture.captured_event"_id);
  spoil(captures_.at(event.captured->graph), cudaErrorCapturedEvent, "capture.captured_event"_id);
}

void Captures::forbid_on(int device) {
  for (auto& [graph, capture] : captures_) {
    if (timeline_.device_of(capture.origin) == device)
      spoil(capture, cudaErrorStreamCaptureUnsupported, "capture.forbidden"_id);
  }
}

void Captures::forbid_unless_relaxed(uint64_t thread) {
  for (auto& [graph, capture] : captures_) {
    const cudaStreamCaptureMode own = threads_modes[thread];
    const bool forbids = capture.thread == thread
                             ? capture.mode != cudaStreamCaptureModeRelaxed && own != cudaStreamCaptureModeRelaxed
                             : capture.mode == cudaStreamCaptureModeGlobal && own == cudaStreamCaptureModeGlobal;
    if (forbids) spoil(capture, cudaErrorStreamCaptureUnsupported, "capture.forbidden"_id);
  }
}

}  // namespace warploom::runtime
