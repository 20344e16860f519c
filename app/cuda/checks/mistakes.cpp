#include "app/cuda/checks/mistakes.h"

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
    const Message message(leak.count == 1 ? "slip.leak"_id : "slip.leaks"_id,
                          {{"buffer", leak.first->name},
                           {"count", leak.count},
                           {"bytes", leak.bytes},
                           {"call", kind == Buffer::Kind::pinned  ? "cudaFreeHost"
                                    : kind == Buffer::Kind::array ? "cudaFreeArray"
                                                                  : "cudaFree"}});
    runtime.report({.kind = FindingKind::leak,
                    .severity = Severity::warning,
                    .file = line.first,
                    .line = line.second,
                    .message = message,
                    .buffer = leak.first->name});
  }
}

}  // namespace

void report_failure(Runtime& runtime, const Failure& failure) {
  if (failure.kind == kFailedCall && runtime.host.is_a_script()) return;
  runtime.log({.kind = HostEvent::Kind::failure, .label = failure.message});
  if (!failure.kind) return;
  const FindingKind kind = *failure.kind;
  if (runtime.call() == "<<<>>>") {
    const Site site = runtime.site();
    runtime.unchecked_launches.add(FindingKind::failed_launch, Severity::error, site.file, site.line, [&](Finding& it) {
      it.message = {"slip.never_ran"_id, {{"why", failure.message}}};
    });
    return;
  }
  runtime.report(kind, kind == kFailedCall ? Severity::warning : Severity::error,
                 {"slip.failed"_id, {{"call", runtime.call()}, {"why", failure.message}}});
}

Message describe_freeing(const Buffer& buffer) {
  return {"cuda.freed"_id, {{"buffer", buffer.name}, {"site", buffer.freed_at->name()}}};
}

cudaError_t explain_host_fault(Runtime& runtime, Address address, bool is_write) {
  const Buffer* buffer = runtime.modules.find_buffer(address);
  const auto report = [&](FindingKind kind, const Message& message) {
    const Message place =
        buffer != nullptr ? buffer->place_of(address) : Message("slip.address"_id, {{"address", address}});
    runtime.report(kind, Severity::error,
                   message.with({"verb", is_write ? "kernel.writes"_id : "kernel.reads"_id}).with({"place", place}));
  };
  if (runtime.memory.on_the_kernels_heap(address) != nullptr) {
    report(FindingKind::kernel_heap, "slip.touches_heap"_id);
  } else if (buffer == nullptr || buffer->kind == Buffer::Kind::registered) {
    report(FindingKind::crash, address < kPageBytes ? "slip.touches_null"_id : "slip.touches_wild"_id);
  } else if (buffer->freed_at) {
    report(FindingKind::use_after_free, Message("slip.touches_freed"_id).with({"freed", describe_freeing(*buffer)}));
  } else if (buffer->is_on_the_device()) {
    report(FindingKind::device_pointer, "slip.touches_device"_id);
  } else if (address - buffer->address >= round_up(buffer->bytes, kPageBytes)) {
    report(FindingKind::crash, Message("slip.touches_past_end"_id).with({"bytes", buffer->bytes}));
  } else {
    if (const std::optional<Guard> guard = runtime.guards.trip(address, is_write)) {
      report(FindingKind::unsynchronized,
             Message("slip.touches_too_soon"_id)
                 .with({"user", guard->user})
                 .with({"doing", guard->is_written ? "slip.writing"_id : "slip.reading"_id}));
    }
    return cudaSuccess;
  }
  return cudaErrorIllegalAddress;
}

void report_what_was_left(Runtime& runtime) {
  const bool has_ended_well = runtime.record.stopped.empty() && runtime.record.exit_status < 128;
  for (Finding launch : runtime.unchecked_launches.list()) {
    launch.kind = FindingKind::unchecked_launch;
    launch.message = sentences({launch.message, "slip.not_noticed"_id});
    runtime.report(launch);
  }
  for (const auto& [address, buffer] : runtime.memory.buffers()) runtime.pitches.conclude(runtime, buffer);
  if (!has_ended_well) return;
  for (const auto& [address, buffer] : runtime.memory.buffers()) {
    if (buffer.short_copy) runtime.report(*buffer.short_copy);
  }
  for (const Runtime::Printed& printed : runtime.printed) {
    runtime.report(
        {FindingKind::lost_output, Severity::warning, printed.site.file, printed.site.line, "slip.lost_output"_id});
  }
  if (runtime.record.exit_status == 0 && !runtime.fault && !runtime.host.is_a_script()) report_leaks(runtime);
}

}  // namespace warploom::runtime
