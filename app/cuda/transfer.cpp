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
  return double(bytes) / (1000 * gpu.dram_gb_per_second * gpu.dram_efficiency);
}

Direction direction_of(const End& to, const End& from) {
  const auto is_allocated = [](const End& end) { return end.is_on_the_device() && !end.buffer->is_a_symbol; };
  if (is_allocated(to) && is_allocated(from) && to.buffer->device != from.buffer->device)
    return Direction::between_devices;
  return to.counts_as_device() ? (from.counts_as_device() ? Direction::on_device : Direction::to_device)
                               : (from.counts_as_device() ? Direction::to_host : Direction::on_host);
}

// Devices are joined by PCIe. Unless they are peers, a copy goes up to the host and down again.
Timeline::Work work_of(const Runtime& runtime, const End& to, const End& from) {
  const Direction direction = direction_of(to, from);
  const double start = runtime.timeline.time_to_start();
  if (direction == Direction::on_device)
    return {Engine::kernels, start + in_device_memory(runtime.gpu, 2 * to.bytes())};
  double rate = to.is_pageable() || from.is_pageable() ? costs::kPageableRate : costs::kPinnedRate;
  if (direction == Direction::between_devices && !runtime.peers.contains({to.buffer->device, from.buffer->device}) &&
      !runtime.peers.contains({from.buffer->device, to.buffer->device}))
    rate /= 2;
  return {direction == Direction::to_device ? Engine::to_device : Engine::to_host, start + double(to.bytes()) / rate};
}

// Between devices, a copy that names no stream takes its turn with all the work of both.
Ticket enqueue_copy(Runtime& runtime, const End& to, const End& from, Queue queue, const Timeline::Work& work) {
  Timeline& timeline = runtime.timeline;
  const int stream = runtime.stream(queue.stream).number;
  if (queue.is_async || direction_of(to, from) != Direction::between_devices) return timeline.enqueue(stream, work);
  Moment both = timeline.end_of_device(to.buffer->device);
  both.join(timeline.end_of_device(from.buffer->device));
  const Ticket ticket = timeline.enqueue(stream, work, both);
  for (const End* end : {&to, &from}) {
    if (end->buffer->device != stream) timeline.enqueue(end->buffer->device, {}, timeline.end_of(stream));
  }
  return ticket;
}

void add_to_totals(ProgramTotals& totals, Direction direction, uint64_t bytes, double microseconds) {
  if (direction == Direction::to_device) totals.bytes_to_device += bytes, totals.to_device_microseconds += microseconds;
  if (direction == Direction::to_host) totals.bytes_to_host += bytes, totals.to_host_microseconds += microseconds;
  if (direction == Direction::between_devices)
    totals.bytes_between_devices += bytes, totals.between_devices_microseconds += microseconds;
}

void fill_row(std::span<std::byte> row, Filling filling) {
  if (filling.bytes == 1) return void(std::memset(row.data(), filling.value, row.size()));
  for (size_t at = 0; at < row.size(); at += filling.bytes) std::memcpy(&row[at], &filling.value, filling.bytes);
}

std::optional<size_t> allocation_of(const Runtime& runtime, const End& end) {
  return end.is_pageable() ? std::nullopt : std::optional<size_t>(runtime.device.near(end.buffer->address)->index);
}

// Benchmarks clear a large buffer before each launch, only to empty the GPU's caches.
void fill_rows(Runtime& runtime, const End& to, Filling filling) {
  Buffer& buffer = *to.buffer;
  const size_t allocation = *allocation_of(runtime, to);
  const bool is_whole = buffer.kind == Buffer::Kind::device && to.bytes() == buffer.bytes && filling.bytes == 1;
  const bool changes_nothing = is_whole && buffer.wholly_set && buffer.wholly_set->second == filling.value &&
                               runtime.writes.is_unwritten_since(buffer.wholly_set->first, allocation);
  runtime.writes.announce(changes_nothing ? std::nullopt : std::optional(allocation));
  if (changes_nothing) return;
  if (is_whole) buffer.wholly_set = {runtime.writes.now() + 1, filling.value};
  for (uint64_t row = 0; row < to.row_count(); ++row) {
    const std::span<std::byte> bytes(runtime.device.at(to.row(row), to.size.width), to.size.width);
    fill_row(bytes, filling);
    if (buffer.kind == Buffer::Kind::registered) runtime.host.write(to.row(row), bytes);
  }
}

// Returns whether the call waits. One that only waits for its source to be staged does not know that it has arrived.
bool wait_for_copy(Runtime& runtime, const End& to, const End& from, Queue queue, const Ticket& ticket) {
  const bool returns_at_once = queue.is_async ? !to.is_pageable() && (!from.is_pageable() || to.bytes() <= kStagedBytes)
                                              : to.is_on_the_device() && from.is_on_the_device();
  if (returns_at_once || runtime.is_in_a_graph()) return false;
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
  runtime.stream_order.add_transfer(runtime, ticket, {&to, 1}, {&from, 1});
}

}  // namespace

void copy(Runtime& runtime, const Rows& to_rows, const Rows& from_rows, cudaExtent size, int kind, Queue queue) {
  if (unsigned(kind) > cudaMemcpyDefault)
    fail(cudaErrorInvalidMemcpyDirection, FindingKind::copy_direction, {"cuda.no_direction"_id, {{"number", kind}}});
  runtime.stream(queue.stream);
  if (size.width == 0 || size.height == 0 || size.depth == 0) return;
  const End to = find_end_of_copy(runtime, "cuda.destination"_id, to_rows, size);
  const End from = find_end_of_copy(runtime, "cuda.source"_id, from_rows, size);
  const uint64_t bytes = to.bytes();
  check_ends(runtime, to, from, kind);
  const auto later = [=](Runtime& it, Queue in) { copy(it, to_rows, from_rows, size, kind, in); };
  if (defer(runtime, queue, cudaGraphNodeTypeMemcpy, later)) return;

  const Direction direction = direction_of(to, from);
  const Timeline::Work work = work_of(runtime, to, from);
  runtime.timeline.spend(direction == Direction::on_device ? costs::kLaunch : costs::kEnqueue);
  runtime.writes.announce(allocation_of(runtime, to));
  const Ticket ticket = enqueue_copy(runtime, to, from, queue, work);
  const bool has_waited = wait_for_copy(runtime, to, from, queue, ticket);
  move_bytes(runtime, to, from);
  follow_copy(runtime, to, from, ticket);
  for (const End* end : {&to, &from}) {
    if (!has_waited && end->buffer != nullptr && end->span() == bytes && runtime.options.simulation.checks)
      runtime.guards.add(*end->buffer, end->extent(), end == &to, ticket,
                         {"slip.the_copy"_id, {{"site", runtime.site().name()}}});
  }
  add_to_totals(runtime.record.totals, direction, bytes, work.microseconds);
  const Buffer* named = to.counts_as_device() || from.buffer == nullptr ? to.buffer : from.buffer;
  runtime.log({.kind = HostEvent::Kind::copy,
               .label = Message::as_is(named != nullptr ? named->name : ""),
               .bytes = bytes,
               .direction = direction},
              ticket);
}

void fill(Runtime& runtime, const Rows& to_rows, Filling filling, cudaExtent size, Queue queue) {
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
  if (defer(runtime, queue, cudaGraphNodeTypeMemset,
            [=](Runtime& it, Queue in) { fill(it, to_rows, filling, size, in); }))
    return;
  fill_rows(runtime, to, filling);
  runtime.timeline.spend(costs::kLaunch);
  const Ticket ticket = runtime.timeline.enqueue(
      stream, {Engine::kernels, runtime.timeline.time_to_start() + in_device_memory(runtime.gpu, to.bytes())});
  if (!queue.is_async && !to.is_on_the_device()) runtime.wait_for(runtime.timeline.end_of(stream));
  follow_written_bytes(to, nullptr);
  if (filling.bytes == 1) check_fill(runtime, to, filling.value);
  runtime.pitches.follow_fill(runtime, to);
  runtime.stream_order.add_transfer(runtime, ticket, {&to, 1}, {});
  runtime.log({.kind = HostEvent::Kind::fill,
               .label = Message::as_is(to.buffer->name),
               .bytes = to.bytes(),
               .direction = Direction::on_device},
              ticket);
}

}  // namespace warploom::runtime
