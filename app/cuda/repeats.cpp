#include "app/cuda/repeats.h"

#include <xxhash.h>

#include <algorithm>
#include <bit>

#include "sim/launch/preparation.h"

namespace warploom::runtime {
namespace {

constexpr size_t kMostKnown = 64;
constexpr uint64_t kMostMissesInARow = 16;
constexpr uint64_t kBytesWorthAnInstruction = 256;  // to digest, rather than simulate
constexpr uint64_t kLargestOutputKept = 64 << 20;

std::span<std::byte> part_of(const Allocation& allocation, const Extent& extent) {
  return extent.empty() ? std::span<std::byte>() : allocation.bytes().subspan(extent.first, extent.end - extent.first);
}

// With a journal, of the bytes as they were before its launch.
std::array<uint64_t, 2> digest_of(const Allocation& allocation, const Extent& extent,
                                  const Journal* journal = nullptr) {
  const std::unique_ptr<XXH3_state_t, decltype(&XXH3_freeState)> state(XXH3_createState(), XXH3_freeState);
  XXH3_128bits_reset(state.get());
  const auto take = [&](std::span<const std::byte> bytes) {
    XXH3_128bits_update(state.get(), bytes.data(), bytes.size());
  };
  journal != nullptr ? journal->look_back(allocation.index, extent, take) : take(part_of(allocation, extent));
  const XXH128_hash_t hash = XXH3_128bits_digest(state.get());
  return {hash.low64, hash.high64};
}

// All else that a launch's results, findings or time depend on.
std::array<uint64_t, 3> surroundings_of(const Runtime& runtime, const Journal& journal) {
  return {runtime.memory.changes(), runtime.device.stack_bytes, uint64_t(journal.wants_every_byte)};
}

// The journal does not hear of clocks, the heap, tensor maps, or the strings that printf reads.
bool tells_all(const Function& function, const Trace& trace) {
  if (!trace.ran_to_end || !trace.printed.empty() || has_error(trace.findings)) return false;
  if (!function.kernel) return true;
  const launch::Preparation& it = function.kernel->preparation();
  return !it.clock_use.reads && !it.program.allocates && !it.program.has_true_offsets && !function.launch_list;
}

std::map<size_t, Touched> copy_of(const std::map<size_t, Touched>& all) {
  std::map<size_t, Touched> copies;
  for (const auto& [allocation, touched] : all) copies[allocation].add(touched);
  return copies;
}

}  // namespace

bool Repeats::can_repeat(const Runtime& runtime, Known& known, Journal& journal) {
  const auto is_as_it_was = [&](const Part& it) {
    return runtime.writes.is_unwritten_since(*known.at_rest_since, it.allocation);
  };
  if (known.at_rest_since && std::ranges::all_of(known.parts, is_as_it_was)) return true;

  const Device& device = runtime.device;
  std::vector<const Part*> to_write;
  for (const Part& part : known.parts) {
    const Allocation& allocation = device.allocations()[part.allocation];
    if (digest_of(allocation, part.read) != part.input) return false;
    const Digest now = digest_of(allocation, part.written);
    if (now != part.after && now != part.before) return false;
    if (now != part.after) to_write.push_back(&part);
  }
  if (std::ranges::any_of(to_write, [](const Part* it) { return it->output.empty(); })) {
    wants_outputs_ = true;
    return false;
  }
  for (const Part* part : to_write) {
    journal.save(part->allocation, part->written);
    std::ranges::copy(part->output, part_of(device.allocations()[part->allocation], part->written).begin());
  }
  known.at_rest_since = to_write.empty() && !known.host_can_write ? std::optional(runtime.writes.now()) : std::nullopt;
  return true;
}

const Repeats::Outcome* Repeats::replay(Runtime& runtime, const Function& function, const Launch& launch,
                                        Journal& journal) {
  const auto known = std::ranges::find_if(known_, [&](const Known& it) {
    return it.function == &function && it.launch.shape == launch.shape && it.launch.parameters == launch.parameters &&
           it.launch.carveout == launch.carveout && it.surroundings == surroundings_of(runtime, journal);
  });
  if (known == known_.end() || !can_repeat(runtime, *known, journal)) {
    if (known != known_.end()) known_.erase(known);
    ++misses_;
    return nullptr;
  }
  if (known->at_rest_since) runtime.writes.announce(std::nullopt);
  misses_ = 0;
  journal.uses = known->uses;
  journal.touched = copy_of(known->touched);
  return &known->outcome;
}

// A kernel that never repeats is looked at less and less often.
void Repeats::remember(Runtime& runtime, const Function& function, const Launch& launch, const Journal& journal,
                       const Outcome& outcome) {
  if ((misses_ > kMostMissesInARow && !std::has_single_bit(misses_)) || !tells_all(function, outcome.trace)) return;
  Known known{&function, launch, surroundings_of(runtime, journal)};
  uint64_t bytes = 0;
  for (const auto& [index, use] : journal.uses) {
    if (index >= runtime.device.allocations().size() || !use.any()) continue;
    const Allocation& allocation = runtime.device.allocations()[index];
    const Buffer* buffer = runtime.memory.find(allocation.address);
    if (!allocation.is_live() || runtime.memory.on_the_kernels_heap(allocation.address) != nullptr) return;
    const Part& part = known.parts.emplace_back(
        allocation.index, use.is_sampled ? Extent{0, allocation.bytes().size()} : use.read, use.written);
    bytes += part_of(allocation, part.read).size() + part_of(allocation, part.written).size();
    known.host_can_write |= buffer != nullptr && !buffer->is_on_the_device();
  }
  if (function.kernel && bytes > kBytesWorthAnInstruction * outcome.instructions) return;

  for (Part& part : known.parts) {
    const Allocation& allocation = runtime.device.allocations()[part.allocation];
    part.input = digest_of(allocation, part.read, &journal);
    part.before = digest_of(allocation, part.written, &journal);
    part.after = digest_of(allocation, part.written);
    const std::span<std::byte> output = part_of(allocation, part.written);
    if (wants_outputs_ && output.size() <= kLargestOutputKept / (known_.size() + 1))
      part.output.assign(output.begin(), output.end());
  }
  known.outcome = outcome;
  // They have been reported, and the bytes may since have been given the values that they happened to have.
  std::erase_if(known.outcome.trace.findings, [](const Finding& it) { return it.kind == FindingKind::uninitialized; });
  known.uses = journal.uses;
  known.touched = copy_of(journal.touched);
  known_.push_front(std::move(known));
  if (known_.size() > kMostKnown) known_.pop_back();
}

}  // namespace warploom::runtime
