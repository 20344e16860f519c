// Streams, events, callbacks, and waiting.
#include "app/cuda/calls/calls.h"
#include "app/cuda/costs.h"

namespace warploom::runtime {
namespace {

constexpr int kGreatestPriority = -5;
constexpr double kHostTimeWorthANote = 5000;  // microseconds

void wait(Runtime& runtime, const Moment& moment, const Message& label) {
  runtime.timeline.spend(costs::kQuery);
  runtime.wait_for(moment);
  runtime.log({.kind = HostEvent::Kind::wait, .label = label});
}

// The host's own code may take no simulated time, so a loop that asks again and again is hurried along: each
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
  event.captured.reset();
  event.uncounted_microseconds = runtime.uncounted_microseconds;
}

void record_event(Runtime& runtime, Address handle, cudaStream_t in) {
  Event& event = runtime.events.at(handle);
  const int stream = runtime.stream(in).number;
  if (const int device = runtime.timeline.device_of(stream); device != event.device) {
    fail(cudaErrorInvalidResourceHandle, FindingKind::other_device,
         {"cuda.other_devices_event"_id, {{"owner", event.device}, {"device", device}}});
  }
  Capture* const capture = runtime.captures.taking_from(stream);
  if (capture == nullptr) return record(runtime, event, in);
  event.captured = {capture->graph, capture->ends[stream]};
  event.moment.reset();
}

void wait_in_stream(Runtime& runtime, cudaStream_t stream, Address handle, unsigned flags) {
  require_argument(flags <= cudaEventWaitExternal, "cuda.bad_flags"_id);
  const Event& event = runtime.events.at(handle);
  if (flags == cudaEventWaitExternal || !runtime.captures.wait(runtime.stream(stream).number, event))
    wait_for_an_outside_event(runtime, {stream, true}, handle);
}

// What the host is to wait for, or ask about.
Moment moment_of_event(Runtime& runtime, Address handle) {
  const Event& event = runtime.events.at(handle);
  runtime.captures.forbid_for(event);
  runtime.captures.forbid_unless_relaxed(runtime.thread());
  return event.moment.value_or(Moment());
}

Moment moment_of_stream(Runtime& runtime, int stream) {
  runtime.captures.forbid_in(stream);
  runtime.captures.forbid_unless_relaxed(runtime.thread());
  return runtime.timeline.end_of(stream);
}

cudaError_t elapsed_time(Runtime& runtime, Pointer<float> milliseconds, const Event& start, const Event& stop) {
  if (start.device != stop.device)
    fail(cudaErrorInvalidResourceHandle, FindingKind::other_device, "cuda.two_clocks"_id);
  for (const Event* event : {&start, &stop}) {
    runtime.captures.forbid_for(*event);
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
  calls.add("cudaEventCreate", [](Runtime& runtime, Pointer<Address> event) {
    runtime.give(event, runtime.events.add(0, runtime.current_device()));
  });
  calls.add("cudaEventCreateWithFlags", [](Runtime& runtime, Pointer<Address> event, unsigned flags) {
    const bool is_timed_across_processes =
        (flags & (cudaEventInterprocess | cudaEventDisableTiming)) == cudaEventInterprocess;
    require_argument(flags < 2 * cudaEventInterprocess && !is_timed_across_processes, "cuda.bad_flags"_id);
    runtime.give(event, runtime.events.add(flags, runtime.current_device()));
  });
  calls.add("cudaEventDestroy", [](Runtime& runtime, Address event) { runtime.events.remove(event); });
  calls.add("cudaEventRecord", record_event);
  calls.add("cudaEventRecordWithFlags", [](Runtime& runtime, Address event, cudaStream_t stream, unsigned flags) {
    require_argument(flags <= cudaEventRecordExternal, "cuda.bad_flags"_id);
    if (flags == 0) return record_event(runtime, event, stream);
    if (runtime.captures.of(runtime.stream(stream).number) == nullptr)
      fail(cudaErrorIllegalState, kFailedCall, "cuda.only_in_a_graph"_id);
    record_for_the_host(runtime, {stream, true}, event);
  });
  calls.add("cudaEventSynchronize", [](Runtime& runtime, Address event) {
    wait(runtime, moment_of_event(runtime, event), "cuda.an_event"_id);
  });
  calls.add("cudaEventQuery",
            [](Runtime& runtime, Address event) { return query(runtime, moment_of_event(runtime, event)); });
  calls.add("cudaEventElapsedTime", [](Runtime& runtime, Pointer<float> milliseconds, Address start, Address stop) {
    return elapsed_time(runtime, milliseconds, runtime.events.at(start), runtime.events.at(stop));
  });
  calls.add("cudaStreamWaitEvent", wait_in_stream);
}

// The client calls whatever is left in `call`.
void launch_host_function(Runtime& runtime, cudaStream_t handle, Pointer<HostCall> call) {
  const int stream = runtime.stream(handle).number;
  if (runtime.captures.taking_from(stream) == nullptr) return void(before_callback(runtime, handle));
  runtime.captures.add(stream, host_node(runtime, runtime.take(call)));
  runtime.give(call, {});
}

void create_stream(Runtime& runtime, Pointer<cudaStream_t> stream, unsigned flags, int priority) {
  require_argument(flags <= cudaStreamNonBlocking, "cuda.bad_flags"_id);
  runtime.give(
      stream,
      Runtime::handle_of(
          runtime.add_stream(runtime.current_device(), flags, std::clamp(priority, kGreatestPriority, 0)).number));
}

}  // namespace

void wait_for_device(Runtime& runtime, int device) {
  runtime.captures.forbid_on(device);
  wait(runtime, runtime.timeline.end_of_device(device), "cuda.the_device"_id);
}

Node host_node(Runtime& runtime, const HostCall& call) {
  require_argument(call.function != 0, "cuda.null_argument"_id);
  return {.type = cudaGraphNodeTypeHost,
          .perform = before_callback,
          .host_call = call,
          .call = std::string(runtime.call()),
          .site = runtime.site()};
}

void record_for_the_host(Runtime& runtime, Queue queue, Address event) {
  Event& it = runtime.events.at(event);
  const auto later = [event](Runtime& same, Queue in) { record_for_the_host(same, in, event); };
  if (!defer(runtime, queue, cudaGraphNodeTypeEventRecord, later)) record(runtime, it, queue.stream);
}

void wait_for_an_outside_event(Runtime& runtime, Queue queue, Address event) {
  const Moment moment = runtime.events.at(event).moment.value_or(Moment());
  const auto later = [event](Runtime& same, Queue in) { wait_for_an_outside_event(same, in, event); };
  if (!defer(runtime, queue, cudaGraphNodeTypeWaitEvent, later))
    enqueue_marker(runtime, queue.stream, HostEvent::Kind::stream_wait, moment);
}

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

  calls.add("cudaStreamGetDevice", [](Runtime& runtime, cudaStream_t stream, Pointer<int> device) {
    runtime.give(device, runtime.timeline.device_of(runtime.stream(stream).number));
  });

  calls.add("cudaDeviceSynchronize", [](Runtime& runtime) { wait_for_device(runtime, runtime.current_device()); });
  calls.add("cudaStreamSynchronize", [](Runtime& runtime, cudaStream_t handle) {
    const int stream = runtime.stream(handle).number;
    wait(runtime, moment_of_stream(runtime, stream), {"cuda.stream"_id, {{"number", stream}}});
  });
  calls.add("cudaStreamQuery", [](Runtime& runtime, cudaStream_t stream) {
    return query(runtime, moment_of_stream(runtime, runtime.stream(stream).number));
  });
  calls.add("cudaLaunchHostFunc", launch_host_function);
  calls.add("cudaStreamAddCallback",
            [](Runtime& runtime, cudaStream_t stream, Pointer<cudaError_t> status, unsigned flags) {
              require_argument(flags == 0, "cuda.bad_flags"_id);
              runtime.captures.forbid_in(runtime.stream(stream).number);
              runtime.give(status, before_callback(runtime, stream));
            });
}

}  // namespace warploom::runtime
