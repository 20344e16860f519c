#include "app/cuda/transfer.h"

#include "app/cuda/checks/copy_checks.h"
#include "app/cuda/checks/fill_checks.h"
#include "app/cuda/checks/mistakes.h"
#include "app/cuda/checks/unwritten.h"
#include "app/cuda/costs.h"

namespace warploom::runtime {
namespace {

using Direction = HostEvent::Direction;
using Engine = Timeline::Engine;

constexpr uint64_t kLargestSpan = uint64_t{1} << 47;
constexpr uint64_t kStagedBytes = 64 << 10;  // the driver takes this much pageable memory without waiting

End find_end(Runtime& runtime, MessageId role, const Rows& rows, const cudaExtent& size, Buffer* buffer = nullptr) {
  if (rows.address == 0) fail(cudaErrorInvalidValue, FindingKind::null_pointer, {"cuda.null_end"_id, {{"end", role}}});
  const double reach = (double(size.depth - 1) * double(rows.rows_in_a_slice) + double(size.height)) *
                       double(std::max(rows.pitch, size.width));
  if (reach > kLargestSpan) fail(cudaErrorInvalidValue, FindingKind::copy_size, "cuda.huge_size"_id);
  const End end{role, rows, size, buffer != nullptr ? buffer : runtime.modules.find_buffer(rows.address)};
  if (end.is_pageable()) return end;
  const Buffer& it = *end.buffer;
  if (it.freed_at) fail(cudaErrorInvalidValue, FindingKind::use_after_free, describe_freeing(it));
  if (!it.holds(rows.address) || end.extent().end > it.bytes) {
    fail(cudaErrorInvalidValue, FindingKind::copy_size,
         {"cuda.past_the_end"_id,
          {{"bytes", end.span()}, {"place", it.place_of(rows.address)}, {"buffer", it.name}, {"size", it.bytes}}});
  }
  return end;
}

[[noreturn]] void fail_for_pitch(cudaError_t code, MessageId role, const Rows& rows, const cudaExtent& size) {
  fail(code, FindingKind::copy_size,
       {"cuda.small_pitch"_id, {{"end", role}, {"pitch", rows.pitch}, {"bytes", size.width}}});
}

End find_end_of_copy(Runtime& runtime, MessageId role, const Rows& rows, const cudaExtent& size) {
  const bool has_rows = size.height * size.depth > 1;
  if (rows.pitch < size.width && (has_rows || rows.pitch > 0))
    fail_for_pitch(has_rows ? cudaErrorInvalidPitchValue : cudaErrorInvalidValue, role, rows, size);
  if (runtime.memory.on_the_kernels_heap(rows.address) != nullptr)
    fail(cudaErrorInvalidValue, FindingKind::kernel_heap, {"cuda.copies_heap"_id, {{"end", role}}});
  return find_end(runtime, role, rows, size);
}

// Rows that lie end to end on both sides go as one.
void move_bytes(Runtime& runtime, const End& to, const End& from) {
  const uint64_t bytes = to.bytes();
  const cudaExtent size = to.span() == bytes && from.span() == bytes ? cudaExtent{bytes, 1, 1} : to.size;
  std::vector<std::byte> between;
  for (uint64_t row = 0; row < size.height * size.depth; ++row) {
    const Address source = from.row(row);
    const Address target = to.row(row);
    const auto ours = [&](const End& end, Address at) {
      return end.is_pageable() || end.buffer->kind == Buffer::Kind::registered ? nullptr
                                                                               : runtime.device.at(at, size.width);
    };
    std::byte* const our_source = ours(from, source);
    std::byte* const our_target = ours(to, target);
    if (our_source == nullptr && our_target == nullptr) between.resize(size.width);
    const std::span<std::byte> here(our_source != nullptr   ? our_source
                                    : our_target != nullptr ? our_target
                                                            : between.data(),
                                    size.width);
    if (our_source != nullptr && our_target != nullptr) std::memmove(our_target, our_source, size.width);
    const bool is_read = our_source != nullptr || runtime.host.read(source, here);
    if (!is_read || (our_target == nullptr && !runtime.host.write(target, here))) {
      fail(cudaErrorInvalidValue, FindingKind::copy_size,
           {"cuda.unusable_end"_id, {{"end", is_read ? to.role : from.role}, {"bytes", size.width}}});
    }
  }
}

double in_device_memory(const Profile& gpu, uint64_t bytes) {
  return costs::kToStart + double(bytes) / (1000 * gpu.dram_gb_per_second * gpu.dram_efficiency);
}

Direction direction_of(const End& to, const End& from) {
  return to.counts_as_device() ? (from.counts_as_device() ? Direction::on_device : Direction::to_device)
                               : (from.counts_as_device() ? Direction::to_host : Direction::on_host);
}

Timeline::Work work_of(const Profile& gpu, const End& to, const End& from) {
  const Direction direction = direction_of(to, from);
  if (direction == Direction::on_device) return {Engine::kernels, in_device_memory(gpu, 2 * to.bytes())};
  const double rate = to.is_pageable() || from.is_pageable() ? costs::kPageableRate : costs::kPinnedRate;
  return {direction == Direction::to_device ? Engine::to_device : Engine::to_host,
          costs::kToStart + double(to.bytes()) / rate};
}

// Returns whether the call waits. One that only waits for its source to be staged does not know that it has arrived.
bool wait_for_copy(Runtime& runtime, const End& to, const End& from, Queue queue, const Ticket& ticket) {
  const bool returns_at_once = queue.is_async ? !to.is_pageable() && (!from.is_pageable() || to.bytes() <= kStagedBytes)
                                              : to.is_on_the_device() && from.is_on_the_device();
  if (returns_at_once) return false;
  Moment end = runtime.timeline.end_of(ticket.stream);
  if (queue.is_async && to.is_on_the_device()) end.done[ticket.stream] = ticket.serial - 1;
  runtime.wait_for(end);
  return true;
}

// What the checks make of a copy that has been done.
void follow_copy(Runtime& runtime, const End& to, const End& from, const Ticket& ticket) {
  const bool is_flat = runtime.pitches.follow_copy(runtime, to, from);
  if (from.is_on_the_device() && !to.is_on_the_device()) {
    if (!is_flat) check_written_output(runtime, from);
    check_results_copied(runtime, from);
  }
  if (from.buffer != nullptr && to.is_pageable()) judge_fill(runtime, *from.buffer, from.extent());
  if (to.buffer != nullptr) {
    follow_written_bytes(to, &from);
    forget_fill(*to.buffer, to.extent());
    if (!from.is_on_the_device()) to.buffer->last_upload = runtime.site();
  }
  runtime.stream_order.add_transfer(runtime, ticket, to, &from);
}

}  // namespace

void copy(Runtime& runtime, const Rows& to_rows, const Rows& from_rows, cudaExtent size, int kind, Queue queue) {
  if (unsigned(kind) > cudaMemcpyDefault)
    fail(cudaErrorInvalidMemcpyDirection, FindingKind::copy_direction, {"cuda.no_direction"_id, {{"number", kind}}});
  const int stream = runtime.stream(queue.stream).number;
  if (size.width == 0 || size.height == 0 || size.depth == 0) return;
  const End to = find_end_of_copy(runtime, "cuda.destination"_id, to_rows, size);
  const End from = find_end_of_copy(runtime, "cuda.source"_id, from_rows, size);
  const uint64_t bytes = to.bytes();
  check_ends(runtime, to, from, kind);

  const Direction direction = direction_of(to, from);
  const Timeline::Work work = work_of(runtime.gpu, to, from);
  runtime.timeline.spend(direction == Direction::on_device ? costs::kLaunch : costs::kEnqueue);
  const Ticket ticket = runtime.timeline.enqueue(stream, work);
  const bool has_waited = wait_for_copy(runtime, to, from, queue, ticket);
  move_bytes(runtime, to, from);
  follow_copy(runtime, to, from, ticket);
  for (const End* end : {&to, &from}) {
    if (!has_waited && end->buffer != nullptr && end->span() == bytes && runtime.options.simulation.checks)
      runtime.guards.add(*end->buffer, end->extent(), end == &to, ticket,
                         {"slip.the_copy"_id, {{"site", runtime.site().name()}}});
  }
  ProgramTotals& totals = runtime.record.totals;
  if (direction == Direction::to_device)
    totals.bytes_to_device += bytes, totals.to_device_microseconds += work.microseconds;
  if (direction == Direction::to_host) totals.bytes_to_host += bytes, totals.to_host_microseconds += work.microseconds;
  const Buffer* named = to.counts_as_device() || from.buffer == nullptr ? to.buffer : from.buffer;
  runtime.log({.kind = HostEvent::Kind::copy,
               .label = Message::as_is(named != nullptr ? named->name : ""),
               .bytes = bytes,
               .direction = direction},
              ticket);
}

void fill(Runtime& runtime, const Rows& to_rows, int value, cudaExtent size, Queue queue) {
  const int stream = runtime.stream(queue.stream).number;
  if (size.width == 0 || size.height == 0 || size.depth == 0) return;
  if (size.height * size.depth > 1 && to_rows.pitch < size.width)
    fail_for_pitch(cudaErrorInvalidValue, "cuda.destination"_id, to_rows, size);
  // CUDA forbids this too, but an H100 gives no error.
  std::optional<Buffer> heap;
  if (const Allocation* it = runtime.memory.on_the_kernels_heap(to_rows.address)) {
    heap = {.name = it->region.name, .bytes = it->region.bytes, .address = it->address};
    runtime.report(FindingKind::kernel_heap, Severity::warning, "slip.fills_heap"_id);
  }
  const End to = find_end(runtime, "cuda.destination"_id, to_rows, size, heap ? &*heap : nullptr);
  check_end_of_fill(runtime, to);
  for (uint64_t row = 0; row < to.row_count(); ++row) {
    std::byte* data = runtime.device.at(to.row(row), size.width);
    std::memset(data, value, size.width);
    if (to.buffer->kind == Buffer::Kind::registered) runtime.host.write(to.row(row), {data, size.width});
  }
  runtime.timeline.spend(costs::kLaunch);
  const Ticket ticket = runtime.timeline.enqueue(stream, {Engine::kernels, in_device_memory(runtime.gpu, to.bytes())});
  if (!queue.is_async && !to.is_on_the_device()) runtime.wait_for(runtime.timeline.end_of(stream));
  follow_written_bytes(to, nullptr);
  check_fill(runtime, to, value);
  runtime.pitches.follow_fill(runtime, to);
  runtime.stream_order.add_transfer(runtime, ticket, to, nullptr);
  runtime.log({.kind = HostEvent::Kind::fill,
               .label = Message::as_is(to.buffer->name),
               .bytes = to.bytes(),
               .direction = Direction::on_device},
              ticket);
}

}  // namespace warploom::runtime
