#include "app/cuda/runtime.h"

#include "app/cuda/checks/mistakes.h"

namespace warploom::runtime {
namespace {

constexpr size_t kMostEvents = 20'000;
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
      streams_{{0, {}}} {}

Record Runtime::finish() {
  record.streams = timeline.streams();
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
  event.host_start = call_start_;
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
    if (!threads_streams_.contains(thread())) threads_streams_[thread()].number = timeline.add_stream(true);
    return threads_streams_[thread()];
  }
  const auto found = streams_.find(handle == cudaStreamLegacy ? 0 : uint64_t(handle));
  // NOLINTEND(performance-no-int-to-ptr)
  if (found == streams_.end()) fail(cudaErrorInvalidResourceHandle, FindingKind::bad_handle, "cuda.no_stream"_id);
  return found->second;
}

cudaStream_t Runtime::add_stream(unsigned flags, int priority) {
  const int number = timeline.add_stream((flags & cudaStreamNonBlocking) == 0);
  streams_[kFirstStreamHandle + number] = {number, flags, priority};
  return std::bit_cast<cudaStream_t>(kFirstStreamHandle + number);
}

void Runtime::remove_stream(cudaStream_t handle) {
  if (handle == nullptr || streams_.erase(uint64_t(handle)) == 0)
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
