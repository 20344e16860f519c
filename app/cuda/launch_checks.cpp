#include "app/cuda/launch_checks.h"

#include "app/cuda/mistakes.h"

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

// Such a kernel is written to share memory with a host that is running.
bool talks_to_the_host(const Kernel& kernel) {
  bool talks = false;
  kernel.flow.for_each_instruction([&](int i) {
    const ptx::Instruction& it = kernel.instruction(i);
    talks |= it.has("sys") || (it.has("volatile") && it.space() != ptx::Space::shared);
  });
  return talks;
}

void check_inputs(Runtime& runtime, const Ran& ran, const Buffer& buffer, const Use& use) {
  if (buffer.filled.covers(use.read)) return;
  const uint64_t first = buffer.filled.empty() || use.read.first < buffer.filled.first
                             ? use.read.first
                             : std::max(buffer.filled.end, use.read.first);
  Finding finding = runtime.finding(
      FindingKind::unwritten_input, Severity::warning,
      buffer.filled.empty()
          ? Message("slip.reads_unwritten"_id, {{"kernel", ran.function.name()}, {"buffer", buffer.name}})
          : Message("slip.reads_past_written"_id,
                    {{"kernel", ran.function.name()},
                     {"buffer", buffer.name},
                     {"last", buffer.place_of(buffer.address + use.read.end - std::max(buffer.element_bytes, 1))},
                     {"first", buffer.place_of(buffer.address + first)}}));
  finding.buffer = buffer.name;
  runtime.report(finding);
}

}  // namespace

void check_pointers(Runtime& runtime, const Ran& ran, const Trace& trace) {
  const auto has_strayed = [&](const std::optional<std::string>& from) {
    return std::ranges::any_of(
        trace.findings, [&](const Finding& it) { return it.kind == FindingKind::out_of_bounds && it.buffer == from; });
  };
  if (!has_error(trace.findings)) return;
  for (const Word& word : ran.words) {
    const Buffer* buffer = runtime.memory.find(word.value);
    const auto about_it = [&](MessageId id) {
      return Message(id, {{"number", word.parameter + 1},
                          {"kernel", ran.function.name()},
                          {"is", word.type.empty() ? "slip.holds"_id : "slip.is"_id}});
    };
    std::byte first{};
    if (buffer != nullptr && buffer->freed_at && has_strayed(buffer->region->name)) {
      runtime.report(
          FindingKind::use_after_free, Severity::error,
          about_it("slip.freed_argument"_id).with({"buffer", buffer->name}).with({"freed", describe_freeing(*buffer)}));
    } else if (buffer == nullptr && has_strayed(std::nullopt) && runtime.host.read(word.value, {&first, 1})) {
      runtime.report(FindingKind::host_pointer, Severity::error, about_it("slip.host_argument"_id));
    }
  }
}

void follow_uses(Runtime& runtime, const Ran& ran, const Ticket& ticket) {
  for (size_t i = 0; i < std::min(ran.journal.uses.size(), runtime.device.allocations().size()); ++i) {
    const Use& use = ran.journal.uses[i];
    Buffer* buffer = use.any() ? runtime.memory.find(runtime.device.allocations()[i].address) : nullptr;
    if (buffer == nullptr) continue;
    buffer->filled.add(use.stored);
    if (runtime.options.simulation.checks) check_inputs(runtime, ran, *buffer, use);
    buffer->filled.add(use.written);
    buffer->written_by_kernels.add(use.written);
    if (!use.read.empty() || use.is_sampled) buffer->short_copy.reset();
    if (!buffer->is_shared() || !runtime.options.simulation.checks || talks_to_the_host(*ran.function.kernel)) continue;
    const Message user("slip.the_launch"_id, {{"kernel", ran.function.name()}, {"site", runtime.site().name()}});
    runtime.guards.add(*buffer, use.written, true, ticket, user);
    if (!use.written.covers(use.read)) runtime.guards.add(*buffer, use.read, false, ticket, user);
  }
}

cudaError_t fault_of(const Trace& trace) {
  for (const Finding& finding : trace.findings) {
    if (finding.kind == FindingKind::assertion) return cudaErrorAssert;
    if (finding.kind == FindingKind::trap) return cudaErrorLaunchFailure;
    if (finding.kind == FindingKind::misaligned) return cudaErrorMisalignedAddress;
    if (finding.kind == FindingKind::stack_overflow ||
        (finding.kind == FindingKind::out_of_bounds && (is_far_out(finding, trace) || !trace.ran_to_end)))
      return cudaErrorIllegalAddress;
  }
  return cudaSuccess;
}

}  // namespace warploom::runtime
