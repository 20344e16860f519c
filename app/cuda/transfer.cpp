#include "app/cuda/transfer.h"

#include "app/cuda/costs.h"
#include "app/cuda/mistakes.h"

namespace warploom::runtime {
namespace {

using Direction = HostEvent::Direction;
using Engine = Timeline::Engine;

constexpr uint64_t kLargestSpan = uint64_t{1} << 47;
constexpr uint64_t kStagedBytes = 64 << 10;  // the driver takes this much pageable memory without waiting

// One end of a copy.
struct End {
  MessageId role;
  Rows rows;
  Buffer* buffer;  // null for pageable memory
  uint64_t span;   // from its first byte to its last

  bool is_pageable() const { return buffer == nullptr; }
  bool is_on_the_device() const { return buffer != nullptr && buffer->is_on_the_device(); }
  bool counts_as_device() const { return buffer != nullptr && buffer->kind <= Buffer::Kind::managed; }
  Extent extent() const { return {rows.address - buffer->address, rows.address - buffer->address + span}; }
};

End find_end(Runtime& runtime, MessageId role, const Rows& rows, const cudaExtent& size) {
  if (size.height * size.depth > 1 && rows.pitch < size.width)
    fail(cudaErrorInvalidPitchValue, FindingKind::copy_size,
         {"cuda.small_pitch"_id, {{"end", role}, {"pitch", rows.pitch}, {"bytes", size.width}}});
  if (rows.address == 0) fail(cudaErrorInvalidValue, FindingKind::null_pointer, {"cuda.null_end"_id, {{"end", role}}});
  const double reach = (double(size.depth - 1) * double(rows.rows_in_a_slice) + double(size.height)) *
                       double(std::max(rows.pitch, size.width));
  if (reach > kLargestSpan) fail(cudaErrorInvalidValue, FindingKind::copy_size, "cuda.huge_size"_id);
  const End end{role, rows, runtime.memory.find(rows.address),
                rows.row(size.height - 1, size.depth - 1) + size.width - rows.address};
  if (end.is_pageable()) return end;
  const Buffer& buffer = *end.buffer;
  if (buffer.freed_at) fail(cudaErrorInvalidValue, FindingKind::use_after_free, describe_freeing(buffer));
  if (!buffer.holds(rows.address) || end.extent().end > buffer.bytes) {
    fail(cudaErrorInvalidValue, FindingKind::copy_size,
         {"cuda.past_the_end"_id,
          {{"bytes", end.span},
           {"place", buffer.place_of(rows.address)},
           {"buffer", buffer.name},
           {"size", buffer.bytes}}});
  }
  return end;
}

// The driver knows where each pointer leads. It objects only when pageable memory is said to be the device's.
void check_direction(Runtime& runtime, const End& to, const End& from, int kind) {
  constexpr std::array kNames{"HostToHost", "HostToDevice", "DeviceToHost", "DeviceToDevice"};
  if (kind == cudaMemcpyDefault) return;
  const bool says_to_device = kind == cudaMemcpyHostToDevice || kind == cudaMemcpyDeviceToDevice;
  const bool says_from_device = kind == cudaMemcpyDeviceToHost || kind == cudaMemcpyDeviceToDevice;
  const bool is_refused = (says_to_device && to.is_pageable()) || (says_from_device && from.is_pageable());
  if (!is_refused && (says_to_device || !to.is_on_the_device()) && (says_from_device || !from.is_on_the_device()))
    return;
  const auto side = [](const End& end) {
    return end.counts_as_device() ? Message("cuda.on_the_device"_id, {{"buffer", end.buffer->name}})
                                  : "cuda.on_the_host"_id;
  };
  const Message facts("cuda.wrong_direction"_id,
                      {{"direction", kNames[kind]}, {"source", side(from)}, {"destination", side(to)}});
  if (is_refused) fail(cudaErrorInvalidValue, FindingKind::copy_direction, facts);
  runtime.report(FindingKind::copy_direction, Severity::warning, {"slip.lucky_direction"_id, {{"facts", facts}}});
}

void check_host_size(Runtime& runtime, const End& end) {
  const std::optional<uint64_t> bytes =
      end.is_pageable() ? runtime.host.size_on_the_heap(end.rows.address) : std::nullopt;
  if (!bytes || end.span <= *bytes) return;
  runtime.report(FindingKind::copy_size, Severity::error,
                 {"slip.past_host_end"_id, {{"bytes", end.span}, {"end", end.role}, {"size", *bytes}}});
}

void check_results_copied(Runtime& runtime, const End& from) {
  Buffer& buffer = *from.buffer;
  if (!buffer.filled.covers(from.extent()) && !runtime.fault && runtime.unchecked_launches.list().empty()) {
    runtime.report(
        FindingKind::unwritten_output, Severity::warning,
        buffer.filled.empty()
            ? Message("slip.copies_unwritten"_id, {{"buffer", buffer.name}})
            : Message(
                  "slip.copies_past_written"_id,
                  {{"end", buffer.place_of(buffer.address + from.extent().end - std::max(buffer.element_bytes, 1))},
                   {"first", buffer.place_of(buffer.address + buffer.filled.first)},
                   {"last", buffer.place_of(buffer.address + buffer.filled.end - std::max(buffer.element_bytes, 1))}}));
  }
  const bool counts_elements = buffer.element_bytes > 1 && from.span * buffer.element_bytes == buffer.bytes &&
                               from.span > 16 && from.extent().first == 0 &&
                               buffer.written_by_kernels.covers({0, buffer.bytes});
  buffer.short_copy.reset();
  if (counts_elements && runtime.site().text.find("sizeof") == std::string_view::npos) {
    buffer.short_copy = runtime.finding(FindingKind::copy_size, Severity::warning,
                                        {"slip.counts_elements"_id, {{"bytes", from.span}, {"buffer", buffer.name}}});
  }
}

// Rows that lie end to end on both sides go as one.
void move_bytes(Runtime& runtime, const End& to, const End& from, cudaExtent size) {
  const uint64_t bytes = size.width * size.height * size.depth;
  if (to.span == bytes && from.span == bytes) size = {bytes, 1, 1};
  std::vector<std::byte> between;
  for (uint64_t row = 0; row < size.height * size.depth; ++row) {
    const Address source = from.rows.row(row % size.height, row / size.height);
    const Address target = to.rows.row(row % size.height, row / size.height);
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

}  // namespace

void copy(Runtime& runtime, const Rows& to_rows, const Rows& from_rows, cudaExtent size, int kind, Queue queue) {
  if (unsigned(kind) > cudaMemcpyDefault)
    fail(cudaErrorInvalidMemcpyDirection, FindingKind::copy_direction, {"cuda.no_direction"_id, {{"number", kind}}});
  const int stream = runtime.stream(queue.stream).number;
  if (size.width == 0 || size.height == 0 || size.depth == 0) return;
  const End to = find_end(runtime, "cuda.destination"_id, to_rows, size);
  const End from = find_end(runtime, "cuda.source"_id, from_rows, size);
  const uint64_t bytes = size.width * size.height * size.depth;
  check_direction(runtime, to, from, kind);
  for (const End& end : {to, from}) check_host_size(runtime, end);

  const Direction direction = to.counts_as_device()
                                  ? (from.counts_as_device() ? Direction::on_device : Direction::to_device)
                                  : (from.counts_as_device() ? Direction::to_host : Direction::on_host);
  const bool is_pageable = to.is_pageable() || from.is_pageable();
  const double on_the_bus = costs::kToStart + double(bytes) / (is_pageable ? costs::kPageableRate : costs::kPinnedRate);
  const Timeline::Work work =
      direction == Direction::on_device
          ? Timeline::Work{Engine::kernels, in_device_memory(runtime.gpu, 2 * bytes)}
          : Timeline::Work{direction == Direction::to_device ? Engine::to_device : Engine::to_host, on_the_bus};
  runtime.timeline.spend(direction == Direction::on_device ? costs::kLaunch : costs::kEnqueue);
  const Ticket ticket = runtime.timeline.enqueue(stream, work);
  const bool returns_at_once = queue.is_async ? !to.is_pageable() && (!from.is_pageable() || bytes <= kStagedBytes)
                                              : to.is_on_the_device() && from.is_on_the_device();
  if (!returns_at_once) runtime.wait_for(runtime.timeline.end_of(stream));

  if (from.is_on_the_device() && !to.is_on_the_device()) check_results_copied(runtime, from);
  move_bytes(runtime, to, from, size);
  if (to.buffer != nullptr) to.buffer->filled.add(to.extent());
  for (const End* end : {&to, &from}) {
    if (returns_at_once && end->buffer != nullptr && end->span == bytes && runtime.options.simulation.checks)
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
  const End to = find_end(runtime, "cuda.destination"_id, to_rows, size);
  if (to.is_pageable()) fail(cudaErrorInvalidValue, FindingKind::host_pointer, "cuda.fills_the_host"_id);
  for (uint64_t row = 0; row < size.height * size.depth; ++row) {
    const Address address = to_rows.row(row % size.height, row / size.height);
    std::byte* data = runtime.device.at(address, size.width);
    std::memset(data, value, size.width);
    if (to.buffer->kind == Buffer::Kind::registered) runtime.host.write(address, {data, size.width});
  }
  to.buffer->filled.add(to.extent());
  const uint64_t bytes = size.width * size.height * size.depth;
  runtime.timeline.spend(costs::kLaunch);
  const Ticket ticket = runtime.timeline.enqueue(stream, {Engine::kernels, in_device_memory(runtime.gpu, bytes)});
  if (!queue.is_async && !to.is_on_the_device()) runtime.wait_for(runtime.timeline.end_of(stream));
  runtime.log({.kind = HostEvent::Kind::fill,
               .label = Message::as_is(to.buffer->name),
               .bytes = bytes,
               .direction = Direction::on_device},
              ticket);
}

}  // namespace warploom::runtime
