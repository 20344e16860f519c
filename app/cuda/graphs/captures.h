// While a stream is captured, the work that it is given goes into a graph and is not done. Other streams join in by
// waiting for its events. A call that cannot be part of a graph fails, and spoils the capture. The rules are those
// that an H100 showed, and each broken one throws Failure.
#pragma once

#include "app/cuda/events.h"
#include "app/cuda/graphs/graph.h"
#include "app/cuda/timeline.h"

namespace warploom::runtime {

struct Capture {
  Address graph = 0;
  int origin = 0;  // the stream that began it
  cudaStreamCaptureMode mode = cudaStreamCaptureModeGlobal;
  uint64_t thread = 0;
  std::map<int, std::vector<Address>> ends;  // by stream: the nodes that its next one comes after
  bool is_spoilt = false;
};

class Captures {
 public:
  Captures(Graphs& graphs, const Timeline& timeline) : graphs_(graphs), timeline_(timeline) {}

  void begin(int stream, cudaStreamCaptureMode mode, uint64_t thread);
  // Returns the graph.
  Address end(int stream, uint64_t thread);
  // Null unless the stream is part of one.
  Capture* of(int stream);
  bool is_going_on(Address graph) const { return captures_.contains(graph); }

  // The capture that work for this stream would go into, or null if it is to be done.
  Capture* taking_from(int stream);
  void add(int stream, Node node);
  // Returns false unless the wait is a capture's business.
  bool wait(int stream, const Event& event);

  // Before a call that waits for the stream, the event or the device, or that a graph cannot hold.
  void forbid_in(int stream);
  void forbid_for(const Event& event);
  void forbid_on(int device);
  // Before a call that may wait for anything, such as cudaMalloc.
  void forbid_unless_relaxed(uint64_t thread);

  std::map<uint64_t, cudaStreamCaptureMode> threads_modes;

 private:
  Graphs& graphs_;
  const Timeline& timeline_;
  std::map<Address, Capture> captures_;  // by graph
};

}  // namespace warploom::runtime
