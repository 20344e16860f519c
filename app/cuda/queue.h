// Where a call puts its work: in a stream, to be done, or in a graph, to be done later.
#pragma once

#include "app/cuda/runtime.h"

namespace warploom::runtime {

// A call whose name has Async in it names a stream, and the others use the default one.
struct Queue {
  cudaStream_t stream = nullptr;
  bool is_async = false;
  Node* node = nullptr;  // instead of a stream, for a call that describes a node
};

// Returns true if the work goes into a graph, and false if the caller is to do it now. `perform` is called with the
// runtime and a Queue whenever that graph is launched. Throws Failure.
template <typename Perform>
bool defer(Runtime& runtime, const Queue& queue, cudaGraphNodeType type, const Perform& perform) {
  const int stream = runtime.stream(queue.stream).number;
  if (queue.node == nullptr && (runtime.is_in_a_graph() || runtime.captures.taking_from(stream) == nullptr))
    return false;
  Node node{.type = type,
            .perform = [perform](Runtime& later, cudaStream_t in) { perform(later, Queue{in, true}); },
            .call = std::string(runtime.call()),
            .site = runtime.site()};
  if (queue.node != nullptr) return *queue.node = std::move(node), true;
  if (!queue.is_async) runtime.captures.forbid_in(stream);
  runtime.captures.add(stream, std::move(node));
  return true;
}

}  // namespace warploom::runtime
