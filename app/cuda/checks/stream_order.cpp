#include "app/cuda/checks/stream_order.h"

#include <bit>
#include <ranges>
#include "app/cuda/runtime.h"

namespace warploom::runtime {
namespace {

constexpr size_t kMostPending = 512;
constexpr size_t kMostPendingInOneStream = 8;  // for a stream that may yet be created
constexpr uint64_t kMostWeight = 64 << 20;

uint64_t weight_of(const StreamWork& work) {
  uint64_t weight = 0;
  for (const Reach& it : work.reaches) weight += it.read.weight() + it.written.weight() + it.atomic.weight();
  return weight;
}

Message between(const Runtime& runtime, MessageId id, const StreamWork& work, const StreamWork& earlier) {
  return {id,
          {{"work", work.name},
           {"stream", runtime.name_of_stream(work.ticket.stream)},
           {"other", earlier.name},
           {"site", earlier.site.name()},
           {"other_stream", runtime.name_of_stream(earlier.ticket.stream)}}};
}

// On one device, only a non-blocking stream can race with the default one.
Message cure_for(const Runtime& runtime, const StreamWork& a, const StreamWork& b) {
  const auto [first, second] = std::minmax(a.ticket.stream, b.ticket.stream);
  if (runtime.is_in_a_graph() && b.is_in_a_graph) return "slip.order_nodes"_id;
  const bool has_default = runtime.timeline.device_of(second) == first;
  return sentences({has_default ? "slip.non_blocking"_id : Message(), "slip.order_streams"_id});
}

bool has_a_fence(const Kernel& kernel) {
  bool has = false;
  kernel.flow.for_each_instruction([&](int i) {
    const ptx::Instruction& it = kernel.instruction(i);
    has |= it.is(ptx::Opcode::membar) || it.is(ptx::Opcode::fence) || it.has("release") || it.has("acq_rel");
  });
  return has;
}

// Two kernels can put themselves in order, with a flag or a lock.
bool order_themselves(const StreamWork& earlier, const StreamWork& later) {
  for (const Reach& from : earlier.reaches) {
    for (const Reach& to : later.reaches) {
      if (from.allocation == to.allocation && signals(from, to)) return has_a_fence(*earlier.kernel);
    }
  }
  return false;
}

// Finds the worst race of one piece of work.
class Judge {
 public:
  Judge(Runtime& runtime, const StreamWork& work, const Journal* journal)
      : runtime_(runtime), work_(work), journal_(journal) {}

  // Returns whether there is an error.
  bool compare_with(const StreamWork& earlier) {
    for (const Reach& ours : work_.reaches) {
      for (const Reach& theirs : earlier.reaches) {
        if (ours.allocation == theirs.allocation && !has_an_error()) compare(earlier, ours, theirs);
      }
    }
    return has_an_error();
  }

  std::optional<Finding> worst;

 private:
  bool has_an_error() const { return worst && worst->severity == Severity::error; }

  void compare(const StreamWork& earlier, const Reach& ours, const Reach& theirs) {
    const Allocation& allocation = *runtime_.device.near(ours.allocation);
    std::optional<Clash> found;
    bool is_harmless = false;
    for_each_clash(ours, theirs, [&](const Clash& clash) {
      is_harmless = ((ours.read.bits_at(clash.first) | theirs.read.bits_at(clash.first)) & clash.bytes) == 0 &&
                    changes_nothing(allocation, clash);
      if (!found || !is_harmless) found = clash;
      return is_harmless;
    });
    const Extent all{0, allocation.region.bytes};
    if (found && !(is_harmless && worst) && !order_themselves(earlier, work_)) {
      const uint64_t offset = found->first + std::countr_zero(found->bytes);
      const auto writes = [&](const Reach& it) { return (it.written.bits_at(offset) & 1) != 0; };
      describe(earlier, element_at(allocation, offset), writes(ours), writes(theirs), is_harmless);
    } else if ((ours.is_sampled && theirs.written.is_all_of(all)) ||
               (theirs.is_sampled && ours.written.is_all_of(all))) {
      describe(earlier, allocation.region.title(), !ours.is_sampled, !theirs.is_sampled, false);
    }
  }

  bool changes_nothing(const Allocation& allocation, const Clash& clash) {
    if (journal_ == nullptr) return false;
    const auto [entry, is_new] =
        before_.try_emplace(allocation.index, allocation.bytes().begin(), allocation.bytes().end());
    if (is_new) journal_->wind_back(allocation.index, entry->second);
    for (uint32_t rest = clash.bytes; rest != 0; rest &= rest - 1) {
      const uint64_t at = clash.first + std::countr_zero(rest);
      if (entry->second[at] != allocation.bytes()[at]) return false;
    }
    return true;
  }

  Message element_at(const Allocation& allocation, uint64_t offset) const {
    const Buffer* buffer = runtime_.memory.find(allocation.address);
    if (buffer == nullptr || buffer->kind == Buffer::Kind::variable)
      return allocation.region.element_at(int64_t(offset - offset % allocation.region.element_bytes));
    return buffer->place_of(buffer->address + offset - offset % std::max(buffer->element_bytes, 1));
  }

  void describe(const StreamWork& earlier, const Message& place, bool writes, bool other_writes, bool is_harmless) {
    const auto verb = [](bool is_write) { return is_write ? "kernel.writes"_id : "kernel.reads"_id; };
    const Message facts = between(runtime_, "slip.unordered"_id, work_, earlier)
                              .with({"place", place})
                              .with({"verb", verb(writes)})
                              .with({"other_verb", verb(other_writes)});
    worst =
        runtime_.finding(FindingKind::stream_race, is_harmless ? Severity::warning : Severity::error,
                         sentences({facts, is_harmless ? "slip.same_values"_id : cure_for(runtime_, work_, earlier)}));
  }

  Runtime& runtime_;
  const StreamWork& work_;
  const Journal* journal_;
  std::map<int, std::vector<std::byte>> before_;  // the launch, by allocation
};

}  // namespace

void StreamOrder::check(Runtime& runtime, const StreamWork& work, const Journal* journal) const {
  const Moment after = runtime.timeline.end_of(work.ticket.stream);
  Judge judge(runtime, work, journal);
  for (const StreamWork& earlier : pending_ | std::views::reverse) {
    if (earlier.ticket.stream != work.ticket.stream && !earlier.ticket.is_done_by(after) && judge.compare_with(earlier))
      break;
  }
  if (judge.worst) runtime.report(*judge.worst);
}

void StreamOrder::add(Runtime& runtime, StreamWork work, const Journal* journal) {
  work.is_in_a_graph = runtime.is_in_a_graph();
  check(runtime, work, journal);
  if (work.ticket.is_done_by(runtime.timeline.waited_for())) return;
  pending_.push_back(std::move(work));
  const size_t most = runtime.timeline.may_overlap() ? kMostPending : kMostPendingInOneStream;
  uint64_t weight = 0;
  for (const StreamWork& it : pending_) weight += weight_of(it);
  while (pending_.size() > most || (weight > kMostWeight && pending_.size() > 1)) {
    weight -= weight_of(pending_.front());
    pending_.pop_front();
  }
}

void StreamOrder::add_launch(Runtime& runtime, StreamWork work, Journal& journal) {
  if (!runtime.options.simulation.checks) return;
  work.reaches = reaches_of(runtime.device, journal);
  add(runtime, std::move(work), &journal);
}

void StreamOrder::add_transfer(Runtime& runtime, const Ticket& ticket, std::span<const End> written,
                               std::span<const End> read) {
  if (!runtime.options.simulation.checks) return;
  StreamWork work{ticket, std::string(runtime.call()), runtime.site()};
  for (const End& it : written) {
    if (!it.is_pageable()) work.reaches.push_back({.allocation = it.buffer->address, .written = bytes_in(it)});
  }
  for (const End& it : read) {
    if (!it.is_pageable()) work.reaches.push_back({it.buffer->address, bytes_in(it)});
  }
  add(runtime, std::move(work), nullptr);
}

void StreamOrder::check_freeing(Runtime& runtime, int stream, const Buffer& buffer) {
  const Moment after = runtime.timeline.end_of(stream);
  for (const StreamWork& earlier : pending_) {
    if (earlier.ticket.is_done_by(after) ||
        std::ranges::count(earlier.reaches, buffer.address, &Reach::allocation) == 0)
      continue;
    const StreamWork work{{stream}, std::string(runtime.call())};
    const Message facts = between(runtime, "slip.frees_unordered"_id, work, earlier).with({"buffer", buffer.name});
    return runtime.report(FindingKind::stream_race, Severity::error,
                          sentences({facts, cure_for(runtime, work, earlier)}));
  }
}

void StreamOrder::forget(const Buffer& buffer) {
  for (StreamWork& work : pending_)
    std::erase_if(work.reaches, [&](const Reach& it) { return it.allocation == buffer.address; });
}

void StreamOrder::forget_done_by(const Moment& moment) {
  std::erase_if(pending_, [&](const StreamWork& it) { return it.ticket.is_done_by(moment); });
}

}  // namespace warploom::runtime
