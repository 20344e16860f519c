#include "app/cuda/checks/launch_checks.h"

#include "app/cuda/checks/fill_checks.h"
#include "app/cuda/checks/unwritten.h"
#include "sim/launch/preparation.h"

namespace warploom::runtime {
namespace {

// How far beyond its end an access is taken to find something mapped.
constexpr int64_t kGlobalReach = 2 << 20;
constexpr int64_t kOnChipReach = 48 << 10;

bool is_far_out(const Finding& finding, const Trace& trace) {
  const auto region = std::ranges::find(trace.regions, finding.buffer, &Region::name);
  if (region == trace.regions.end() || !finding.index) return true;
  const int64_t offset = *finding.index * region->element_bytes;
  return std::max(-offset, offset - int64_t(region->bytes)) >=
         (region->space == ptx::Space::global ? kGlobalReach : kOnChipReach);
}

bool talks_to_the_host(const Function& function) {
  return function.kernel && function.kernel->preparation().survey.talks_to_the_host;
}

}  // namespace

void name_the_calling_line(Runtime& runtime, const Ran& ran, Trace& trace) {
  for (Finding& it : trace.findings) {
    if (!it.file.starts_with(ptx::kToolkitFolder) || runtime.site().file.empty()) continue;
    if (it.severity == Severity::error) {
      const Message where("slip.in_library"_id,
                          {{"kernel", ran.function.name()}, {"place", Site{it.file, it.line}.name()}});
      runtime.report(it.kind, it.severity, sentences({where, it.message, "slip.check_library_call"_id}));
    }
    it.message = sentences({it.message, {"slip.called_from"_id, {{"site", runtime.site().name()}}}});
  }
}

void follow_uses(Runtime& runtime, const Ran& ran, const Trace& trace, const Ticket& ticket) {
  for (const auto& [i, use] : ran.journal.uses) {
    const bool is_used = i < runtime.device.allocations().size() && use.any();
    Buffer* buffer = is_used ? runtime.memory.find(runtime.device.allocations()[i].address) : nullptr;
    if (buffer == nullptr) continue;
    check_written_input(runtime, ran, trace, *buffer, use);
    judge_fill(runtime, *buffer, use.read);
    forget_fill(*buffer, use.stored);
    buffer->filled.add(use.written);
    buffer->written_by_kernels.add(use.written);
    if (!use.read.empty() || use.is_sampled) buffer->short_copy.reset();
    if (!buffer->is_shared() || !runtime.options.simulation.checks || talks_to_the_host(ran.function)) continue;
    const Message user("slip.the_launch"_id, {{"kernel", ran.function.name()}, {"site", runtime.site().name()}});
    runtime.guards.add(*buffer, use.written, true, ticket, user);
    if (!use.written.covers(use.read)) runtime.guards.add(*buffer, use.read, false, ticket, user);
  }
}

bool check_devices(Runtime& runtime, const Ran& ran) {
  for (const auto& [i, use] : ran.journal.uses) {
    if (runtime.options.devices == 1 || i >= ran.allocations_before || !use.any()) continue;
    const Buffer* buffer = runtime.memory.find(runtime.device.allocations()[i].address);
    if (buffer != nullptr && !check_within_reach(runtime, *buffer, ran.function.device, ran.function.name()))
      return false;
  }
  return true;
}

bool check_within_reach(Runtime& runtime, const Buffer& buffer, int device, std::string_view user) {
  if (!buffer.is_on_the_device() || buffer.is_a_symbol || buffer.device == device ||
      runtime.peers.contains({device, buffer.device}))
    return true;
  runtime.report(FindingKind::other_device, Severity::error,
                 {"slip.other_device"_id,
                  {{"user", user}, {"device", device}, {"buffer", buffer.name}, {"owner", buffer.device}}});
  return false;
}

cudaError_t fault_of(const Trace& trace) {
  for (const Finding& finding : trace.findings) {
    if (trace.tile_traffic && finding.severity != Severity::error) continue;
    if (finding.kind == FindingKind::assertion) return cudaErrorAssert;
    if (finding.kind == FindingKind::trap) return cudaErrorLaunchFailure;
    if (finding.kind == FindingKind::misaligned) return cudaErrorMisalignedAddress;
    if (finding.kind == FindingKind::bad_copy) return cudaErrorIllegalInstruction;
    if (finding.kind == FindingKind::stack_overflow ||
        (finding.kind == FindingKind::out_of_bounds && (is_far_out(finding, trace) || !trace.ran_to_end)))
      return cudaErrorIllegalAddress;
  }
  return cudaSuccess;
}

}  // namespace warploom::runtime
