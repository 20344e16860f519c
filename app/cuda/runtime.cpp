#include "app/cuda/runtime.h"

#include "app/cuda/checks/mistakes.h"
#include "app/cuda/launcher.h"

namespace warploom::runtime {
namespace {

constexpr uint64_t kFirstStreamHandle = 0x5700'0000;

}  // namespace

Runtime::Runtime(Host& program, const Options& run_options, const Profile& profile, const gpu::Compiler& tools)
    : host(program),
      options(run_options),
      gpu(profile),
      compiler(tools),
      memory(host, device, options.simulation.checks),
      modules(host, compiler, gpu, memory, device, options.simulation.progress),
      guards(host),
      launcher(std::make_shared<Launcher>()) {
  for (int number = 0; number < options.devices; ++number) streams_.push_back({number});
}

Record Runtime::finish() {
  record.streams = timeline.streams();
  for (int stream = 0; options.devices > 1 && stream < record.streams; ++stream)
    record.stream_devices.push_back(timeline.device_of(stream));
  record.totals.microseconds = std::max(timeline.now(), timeline.end_of_all().time);
  report_what_was_left(*this);
  record.findings = findings.list();
  rank(record.findings);
  for (KernelRecord& kernel : record.kernels) rank(kernel.findings);
  return std::move(record);
}

void Runtime::begin(const Caller& caller) {
  caller_ = caller;
  call_start_ = timeline.now();
}

Message Runtime::describe_missing_device(int number) const {
  return {options.devices == 1 ? "cuda.no_device"_id : "cuda.no_device_among"_id,
          {{"number", number}, {"last", options.devices - 1}}};
}

void Runtime::require_device(int number) const {
  if (number < 0 || number >= options.devices)
    fail(cudaErrorInvalidDevice, kFailedCall, describe_missing_device(number));
}

void Runtime::require_reached(bool is_reached, Address address) {
  if (is_reached) return;
  if (const Buffer* buffer = memory.find(address); buffer != nullptr && buffer->is_on_the_device()) {
    fail(cudaErrorInvalidValue, FindingKind::device_pointer,
         {"cuda.needs_host_memory"_id, {{"place", buffer->place_of(address)}}});
  }
  fail(cudaErrorInvalidValue, kFailedCall, address == 0 ? "cuda.null_argument"_id : "cuda.bad_pointer"_id);
}

std::string Runtime::take_bytes(Address from, uint64_t count) {
  std::string bytes(count, '\0');
  require_reached(memory.read(from, std::as_writable_bytes(std::span(bytes))), from);
  return bytes;
}

Finding Runtime::finding(FindingKind kind, Severity severity, const Message& message) const {
  const Site here = site();
  return {kind, severity, here.file, here.line, message};
}

void Runtime::report(const Finding& finding) {
  findings.add(finding.kind, finding.severity, finding.file, finding.line, [&](Finding& first) { first = finding; });
}

void Runtime::log(HostEvent event, const std::optional<Ticket>& ticket) {
  if (record.events.size() == kMostEvents) return void(++record.events_left_out);
  event.call = call();
  Site here = site();
  event.file = std::move(here.file);
  event.line = here.line;
  if (is_in_a_graph() && event.origin == HostEvent::Origin::host) event.origin = HostEvent::Origin::graph;
  event.host_start = event.origin == HostEvent::Origin::host ? call_start_ : timeline.now();
  event.host_end = timeline.now();
  if (ticket) {
    event.stream = ticket->stream;
    event.device_start = ticket->start;
    event.device_end = ticket->end;
  }
  record.events.push_back(std::move(event));
}

Stream& Runtime::stream(cudaStream_t handle) {
  // NOLINTBEGIN(performance-no-int-to-ptr): NVIDIA's own constants
  if (handle == cudaStreamPerThread || (handle == nullptr && caller_.has_its_own_stream)) {
    const auto [entry, is_new] = threads_streams_.try_emplace({thread(), current_device()});
    if (is_new) entry->second = add_stream(current_device(), cudaStreamDefault, 0).number;
    return streams_[entry->second];
  }
  if (handle == nullptr || handle == cudaStreamLegacy) return streams_[current_device()];
  // NOLINTEND(performance-no-int-to-ptr)
  const uint64_t number = uint64_t(handle) - kFirstStreamHandle;
  if (number >= streams_.size() || streams_[number].is_destroyed)
    fail(cudaErrorInvalidResourceHandle, FindingKind::bad_handle, "cuda.no_stream"_id);
  return streams_[number];
}

Stream& Runtime::add_stream(int device_number, unsigned flags, int priority) {
  return streams_.emplace_back(timeline.add_stream(device_number, (flags & cudaStreamNonBlocking) == 0), flags,
                               priority);
}

cudaStream_t Runtime::handle_of(int stream) { return std::bit_cast<cudaStream_t>(kFirstStreamHandle + stream); }

Message Runtime::name_of_stream(int stream) const {
  return {!timeline.is_default(stream) ? "cuda.stream"_id
          : options.devices == 1       ? "cuda.default_stream"_id
                                       : "cuda.default_stream_of"_id,
          {{"number", stream}}};
}

void Runtime::remove_stream(cudaStream_t handle) {
  const uint64_t number = uint64_t(handle) - kFirstStreamHandle;
  if (number >= streams_.size() || timeline.is_default(int(number)) ||
      std::exchange(streams_[number].is_destroyed, true))
    fail(cudaErrorInvalidResourceHandle, kFailedCall, "cuda.no_stream"_id);
}

void Runtime::free(Buffer& buffer) {
  pitches.conclude(*this, buffer);
  stream_order.forget(buffer);
  guards.release(buffer);
  memory.free(buffer, site());
}

void Runtime::wait_for(const Moment& moment) {
  timeline.wait_for(moment);
  const Moment& done = timeline.waited_for();
  guards.release_done_by(done);
  stream_order.forget_done_by(done);
  std::erase_if(printed, [&](const Printed& it) {
    if (it.ticket.is_done_by(done)) host.print(it.text);
    return it.ticket.is_done_by(done);
  });
  if (fault && fault->ticket.is_done_by(done)) {
    fault->is_seen = true;
    throw Failure(fault->code);
  }
}

}  // namespace warploom::runtime
