#include "app/cuda/checks/pointer_checks.h"

#include "app/cuda/checks/mistakes.h"

namespace warploom::runtime {
namespace {

constexpr uint64_t kFurthestIndex = 1 << 30;  // in bytes

bool is_the_hosts(Runtime& runtime, Address address) {
  std::byte first{};
  return runtime.memory.find(address) == nullptr && runtime.host.read(address, {&first, 1});
}

// A pointer in device memory.
struct Stored {
  const Allocation* allocation;
  uint64_t offset;
};

std::optional<Address> address_in(const Finding& finding) {
  for (const Message::Argument& it : finding.message.arguments()) {
    if (it.name == "address" && std::holds_alternative<uint64_t>(it.value)) return std::get<uint64_t>(it.value);
  }
  return std::nullopt;
}

// Of all that the launch read or was given, the pointer that lies nearest before the address that it strayed to.
std::optional<Stored> find_stored_pointer(Runtime& runtime, const Ran& ran, const Finding& wild) {
  const std::optional<Address> address = address_in(wild);
  if (!address || !is_the_hosts(runtime, *address)) return std::nullopt;
  uint64_t nearest = kFurthestIndex;
  for (const Word& word : ran.words) nearest = std::min(nearest, *address - word.value);
  std::optional<Stored> found;
  for (const auto& [i, use] : ran.journal.uses) {
    if (i >= ran.allocations_before) break;
    const Allocation& allocation = runtime.device.allocations()[i];
    const Extent& read = use.read;
    if (read.empty() || !allocation.is_live()) continue;
    for (uint64_t at = round_up(read.first, sizeof(Address)); at + sizeof(Address) <= read.end; at += sizeof(Address)) {
      const uint64_t distance = *address - read_as<Address>(&allocation.bytes()[at]);
      if (distance < nearest) nearest = distance, found = {&allocation, at};
    }
  }
  return found;
}

void report_stored_pointer(Runtime& runtime, const Ran& ran, const Finding& wild, const Stored& stored) {
  const Buffer* buffer = runtime.modules.find_buffer(stored.allocation->address);
  if (buffer == nullptr) return;
  // The host may have written shared memory itself.
  const bool was_copied = buffer->is_on_the_device() && buffer->last_upload;
  const Site site = was_copied ? *buffer->last_upload : runtime.site();
  const Message message(was_copied ? "slip.copied_pointer"_id : "slip.stored_pointer"_id,
                        {{"place", buffer->place_of(buffer->address + stored.offset)},
                         {"kernel", ran.function.name()},
                         {"site", Site{wild.file, wild.line}.name()}});
  runtime.report({.kind = FindingKind::host_pointer,
                  .severity = Severity::error,
                  .file = site.file,
                  .line = site.line,
                  .message = message,
                  .buffer = buffer->name});
}

}  // namespace

void check_pointers(Runtime& runtime, const Ran& ran, const Trace& trace) {
  if (!has_error(trace.findings)) return;
  const auto stray_from = [&](const std::optional<std::string>& buffer) {
    const auto found = std::ranges::find_if(trace.findings, [&](const Finding& it) {
      return it.kind == FindingKind::out_of_bounds && it.buffer == buffer;
    });
    return found == trace.findings.end() ? nullptr : &*found;
  };
  const Finding* wild = stray_from(std::nullopt);
  const std::optional<Stored> stored = wild != nullptr ? find_stored_pointer(runtime, ran, *wild) : std::nullopt;
  for (const Word& word : ran.words) {
    const Buffer* buffer = runtime.memory.find(word.value);
    const auto about_it = [&](MessageId id) {
      return Message(id, {{"number", word.parameter + 1},
                          {"kernel", ran.function.name()},
                          {"is", word.type.empty() ? "slip.holds"_id : "slip.is"_id}});
    };
    if (buffer != nullptr && buffer->freed_at && stray_from(buffer->region->name) != nullptr) {
      runtime.report(
          FindingKind::use_after_free, Severity::error,
          about_it("slip.freed_argument"_id).with({"buffer", buffer->name}).with({"freed", describe_freeing(*buffer)}));
    } else if (wild != nullptr && is_the_hosts(runtime, word.value)) {
      const std::optional<std::string> variable = runtime.modules.shadowed_at(word.value);
      runtime.report(FindingKind::host_pointer, Severity::error,
                     variable ? about_it("slip.symbol_argument"_id).with({"variable", *variable})
                              : about_it("slip.host_argument"_id));
    }
  }
  if (stored) report_stored_pointer(runtime, ran, *wild, *stored);
}

}  // namespace warploom::runtime
