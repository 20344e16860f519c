// Streams, events, callbacks, and waiting.
#include "app/cuda/calls/calls.h"
#include "app/cuda/costs.h"

namespace warploom::runtime {
namespace {

constexpr int kGreatestPriority = -5;
constexpr double kHostTimeWorthANote = 5000;  // microseconds

struct Event {
  unsigned flags = 0;
  std::optional<Moment> moment;
  double uncounted_microseconds = 0;  // Runtime's, when it was recorded
};

class Events {
 public:
  Address add(unsigned flags) { return events_.emplace(++last_, Event{flags}).first->first; }
  void remove(Address handle) { at(handle), events_.erase(handle); }

  Event& at(Address handle) {
    if (!events_.contains(handle)) fail(cudaErrorInvalidResourceHandle, FindingKind::bad_handle, "cuda.no_event"_id);
    return events_[handle];
  }

 private:
  std::map<Address, Event> events_;
  Address last_ = 0xe700'0000;
};

void wait(Runtime& runtime, const Moment& moment, const Message& label) {
  runtime.timeline.spend(costs::kQuery);
  runtime.wait_for(moment);
  runtime.log({.kind = HostEvent::Kind::wait, .label = label});
}

// The host's own code takes no simulated time, so a loop that asks again and again is hurried along: each
// question doubles the time since the host last gave the device work.
cudaError_t query(Runtime& runtime, const Moment& moment) {
  runtime.timeline.spend(costs::kQuery);
  const double left = moment.time - runtime.timeline.now();
  if (left <= 0) return runtime.wait_for(moment), cudaSuccess;
  runtime.timeline.spend(std::min(left, runtime.timeline.time_since_last_work()));
  return cudaErrorNotReady;
}

Ticket enqueue_marker(Runtime& runtime, cudaStream_t handle, HostEvent::Kind kind, const Moment& after = {}) {
  const int stream = runtime.stream(handle).number;
  runtime.timeline.spend(costs::kEnqueue);
  const Ticket ticket = runtime.timeline.enqueue(stream, {}, after);
  runtime.log({.kind = kind}, ticket);
  return ticket;
}

void record(Runtime& runtime, Event& event, cudaStream_t stream) {
  event.moment = runtime.timeline.end_of(enqueue_marker(runtime, stream, HostEvent::Kind::mark).stream);
  event.uncounted_microseconds = runtime.uncounted_microseconds;
}

cudaError_t elapsed_time(Runtime& runtime, Pointer<float> milliseconds, const Event& start, const Event& stop) {
  for (const Event* event : {&start, &stop}) {
    if (!event->moment || (event->flags & cudaEventDisableTiming) != 0)
      fail(cudaErrorInvalidResourceHandle, kFailedCall,
           event->moment ? "cuda.untimed_event"_id : "cuda.unrecorded_event"_id);
  }
  if (std::max(start.moment->time, stop.moment->time) > runtime.timeline.now()) {
    runtime.report(FindingKind::unsynchronized, Severity::warning, "slip.time_too_soon"_id);
    return cudaErrorNotReady;
  }
  if (stop.uncounted_microseconds - start.uncounted_microseconds > kHostTimeWorthANote &&
      stop.moment->time - start.moment->time < 2 * costs::kEnqueue) {
    runtime.report(FindingKind::host_time, Severity::note, "slip.host_time"_id);
  }
  runtime.give(milliseconds, float((stop.moment->time - start.moment->time) / 1000));
  return cudaSuccess;
}

// The client runs the callback as soon as this returns. Returns what it is to be told.
cudaError_t before_callback(Runtime& runtime, cudaStream_t stream) {
  const Moment moment = runtime.timeline.end_of(enqueue_marker(runtime, stream, HostEvent::Kind::callback).stream);
  runtime.guards.release_done_by(moment);
  // The callback may tell the host that this work is done, in a way that we cannot see.
  runtime.stream_order.forget_done_by(moment);
  return runtime.fault && runtime.fault->ticket.is_done_by(moment) ? runtime.fault->code : cudaSuccess;
}

void add_event_calls(Calls& calls) {
  const auto events = std::make_shared<Events>();
  calls.add("cudaEventCreate",
            [events](Runtime& runtime, Pointer<Address> event) { runtime.give(event, events->add(0)); });
  calls.add("cudaEventCreateWithFlags", [events](Runtime& runtime, Pointer<Address> event, unsigned flags) {
    const bool is_timed_across_processes =
        (flags & (cudaEventInterprocess | cudaEventDisableTiming)) == cudaEventInterprocess;
    require_argument(flags < 2 * cudaEventInterprocess && !is_timed_across_processes, "cuda.bad_flags"_id);
    runtime.give(event, events->add(flags));
  });
  calls.add("cudaEventDestroy", [events](Runtime&, Address event) { events->remove(event); });
  calls.add("cudaEventRecord", [events](Runtime& runtime, Address event, cudaStream_t stream) {
    record(runtime, events->at(event), stream);
  });
  calls.add("cudaEventRecordWithFlags", [events](Runtime& runtime, Address event, cudaStream_t stream, unsigned flags) {
    require_argument(flags <= cudaEventRecordExternal, "cuda.bad_flags"_id);
    if (flags != 0) fail(cudaErrorIllegalState, kFailedCall, "cuda.only_in_a_graph"_id);
    record(runtime, events->at(event), stream);
  });
  calls.add("cudaEventSynchronize", [events](Runtime& runtime, Address event) {
    wait(runtime, events->at(event).moment.value_or(Moment()), "cuda.an_event"_id);
  });
  calls.add("cudaEventQuery", [events](Runtime& runtime, Address event) {
    return query(runtime, events->at(event).moment.value_or(Moment()));
  });
  calls.add("cudaEventElapsedTime",
            [events](Runtime& runtime, Pointer<float> milliseconds, Address start, Address stop) {
              return elapsed_time(runtime, milliseconds, events->at(start), events->at(stop));
            });
  calls.add("cudaStreamWaitEvent", [events](Runtime& runtime, cudaStream_t stream, Address event, unsigned flags) {
    require_argument(flags <= cudaEventWaitExternal, "cuda.bad_flags"_id);
    enqueue_marker(runtime, stream, HostEvent::Kind::stream_wait, events->at(event).moment.value_or(Moment()));
  });
}

void create_stream(Runtime& runtime, Pointer<cudaStream_t> stream, unsigned flags, int priority) {
  require_argument(flags <= cudaStreamNonBlocking, "cuda.bad_flags"_id);
  runtime.give(stream, runtime.add_stream(flags, std::clamp(priority, kGreatestPriority, 0)));
}

}  // namespace

void add_stream_calls(Calls& calls) {
  add_event_calls(calls);
  calls.add("cudaStreamCreate",
            [](Runtime& runtime, Pointer<cudaStream_t> stream) { create_stream(runtime, stream, 0, 0); });
  calls.add("cudaStreamCreateWithFlags", [](Runtime& runtime, Pointer<cudaStream_t> stream, unsigned flags) {
    create_stream(runtime, stream, flags, 0);
  });
  calls.add("cudaStreamCreateWithPriority", create_stream);
  calls.add("cudaStreamDestroy", [](Runtime& runtime, cudaStream_t stream) { runtime.remove_stream(stream); });
  calls.add("cudaStreamGetFlags", [](Runtime& runtime, cudaStream_t stream, Pointer<unsigned> flags) {
    runtime.give(flags, runtime.stream(stream).flags);
  });
  calls.add("cudaStreamGetPriority", [](Runtime& runtime, cudaStream_t stream, Pointer<int> priority) {
    runtime.give(priority, runtime.stream(stream).priority);
  });
  calls.add("cudaDeviceGetStreamPriorityRange", [](Runtime& runtime, Pointer<int> least, Pointer<int> greatest) {
    if (least.address != 0) runtime.give(least, 0);
    if (greatest.address != 0) runtime.give(greatest, kGreatestPriority);
  });
  calls.accept<cudaStream_t, cudaStreamAttrID, Address>("cudaStreamSetAttribute");

  calls.add("cudaDeviceSynchronize",
            [](Runtime& runtime) { wait(runtime, runtime.timeline.end_of_all(), "cuda.the_device"_id); });
  calls.add("cudaStreamSynchronize", [](Runtime& runtime, cudaStream_t handle) {
    const int stream = runtime.stream(handle).number;
    wait(runtime, runtime.timeline.end_of(stream), {"cuda.stream"_id, {{"number", stream}}});
  });
  calls.add("cudaStreamQuery", [](Runtime& runtime, cudaStream_t stream) {
    return query(runtime, runtime.timeline.end_of(runtime.stream(stream).number));
  });
  calls.add("cudaLaunchHostFunc", [](Runtime& runtime, cudaStream_t stream) { before_callback(runtime, stream); });
  calls.add("cudaStreamAddCallback",
            [](Runtime& runtime, cudaStream_t stream, Pointer<cudaError_t> status, unsigned flags) {
              require_argument(flags == 0, "cuda.bad_flags"_id);
              runtime.give(status, before_callback(runtime, stream));
            });
}

}  // namespace warploom::runtime
