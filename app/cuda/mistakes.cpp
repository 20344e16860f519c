#include "app/cuda/mistakes.h"

#include "sim/core/text.h"

namespace warploom::runtime {
namespace {

void report_leaks(Runtime& runtime) {
  struct Leak {
    const Buffer* first = nullptr;
    uint64_t count = 0;
    uint64_t bytes = 0;
  };
  std::map<std::pair<std::string, int>, Leak> by_line;
  for (const auto& [address, buffer] : runtime.memory.buffers()) {
    if (buffer.freed_at || buffer.is_a_symbol || buffer.kind == Buffer::Kind::registered) continue;
    Leak& leak = by_line.try_emplace({buffer.site.file, buffer.site.line}, &buffer).first->second;
    ++leak.count;
    leak.bytes += buffer.bytes;
  }
  for (const auto& [line, leak] : by_line) {
    const Buffer::Kind kind = leak.first->kind;
    const std::string what = leak.count == 1 ? leak.first->name + " is"
                                             : fmt::format("{} from this line are", counted(leak.count, "allocation"));
    runtime.report(
        {.kind = FindingKind::leak,
         .severity = Severity::warning,
         .file = line.first,
         .line = line.second,
         .message = Message::as_is(fmt::format("{} never freed: {}. Call {} when the memory is no longer needed.", what,
                                               counted(leak.bytes, "byte"),
                                               kind == Buffer::Kind::pinned  ? "cudaFreeHost"
                                               : kind == Buffer::Kind::array ? "cudaFreeArray"
                                                                             : "cudaFree")),
         .buffer = leak.first->name});
  }
}

}  // namespace

void report_failure(Runtime& runtime, const Failure& failure) {
  runtime.log({.kind = HostEvent::Kind::failure,
               .label = Message::as_is(!failure.kind ? "an earlier kernel failed" : failure.what())});
  if (!failure.kind) return;
  const FindingKind kind = *failure.kind;
  if (runtime.call() == "<<<>>>") {
    const Site& site = runtime.site();
    runtime.unchecked_launches.add(FindingKind::failed_launch, Severity::error, site.file, site.line, [&](Finding& it) {
      it.message = Message::as_is(fmt::format("The kernel never ran: {}.", failure.what()));
    });
    return;
  }
  runtime.report(kind, kind == kFailedCall ? Severity::warning : Severity::error,
                 fmt::format("{} failed: {}.", runtime.call(), failure.what()));
}

std::string describe_freeing(const Buffer& buffer) {
  return fmt::format("{} was freed at {}", buffer.name, buffer.freed_at->name());
}

cudaError_t explain_host_fault(Runtime& runtime, Address address, bool is_write) {
  const char* verb = is_write ? "writes" : "reads";
  const Buffer* buffer = runtime.memory.find(address);
  const auto report = [&](FindingKind kind, const std::string& rest) {
    const std::string place = buffer != nullptr ? buffer->place_of(address) : fmt::format("address {:#x}", address);
    runtime.report(kind, Severity::error, fmt::format("The host {} {}{}", verb, place, rest));
  };
  if (buffer == nullptr || buffer->kind == Buffer::Kind::registered) {
    report(FindingKind::crash,
           address < kPageBytes
               ? ", through a null or wild pointer, and crashes."
               : ", which is not its own, and crashes. Check the index, and that no large array is a local variable.");
  } else if (buffer->freed_at) {
    report(FindingKind::use_after_free, fmt::format(", but {}.", describe_freeing(*buffer)));
  } else if (buffer->is_on_the_device()) {
    report(FindingKind::device_pointer,
           ", which is device memory, and crashes. Use cudaMemcpy, or allocate it with cudaMallocManaged.");
  } else if (address - buffer->address >= round_up(buffer->bytes, kPageBytes)) {
    report(FindingKind::crash, fmt::format(", which has only {}, and crashes.", counted(buffer->bytes, "byte")));
  } else {
    if (const std::optional<Guard> guard = runtime.guards.trip(address, is_write)) {
      report(
          FindingKind::unsynchronized,
          fmt::format(" while {} may still be {} that part of it. The simulator has finished that work, but a GPU may "
                      "not have begun it. Wait first, with cudaDeviceSynchronize() or cudaStreamSynchronize().",
                      guard->user, guard->is_written ? "writing" : "reading"));
    }
    return cudaSuccess;
  }
  return cudaErrorIllegalAddress;
}

void report_what_was_left(Runtime& runtime) {
  const bool has_ended_well = runtime.record.stopped.empty() && runtime.record.exit_status < 128;
  for (Finding launch : runtime.unchecked_launches.list()) {
    launch.kind = FindingKind::unchecked_launch;
    launch.message = sentences(
        {launch.message,
         Message::as_is(
             "The program did not notice. Call cudaGetLastError() after each launch: waiting does not report this.")});
    runtime.report(launch);
  }
  if (!has_ended_well) return;
  for (const auto& [address, buffer] : runtime.memory.buffers()) {
    if (buffer.short_copy) runtime.report(*buffer.short_copy);
  }
  for (const Runtime::Printed& printed : runtime.printed) {
    runtime.report(
        {FindingKind::lost_output, Severity::warning, printed.site.file, printed.site.line,
         Message::as_is(
             "This kernel prints, but the program ends without waiting for it, so the text can be lost, as it "
             "was here. Call cudaDeviceSynchronize() before the end.")});
  }
  if (runtime.record.exit_status == 0 && !runtime.fault) report_leaks(runtime);
}

}  // namespace warploom::runtime
