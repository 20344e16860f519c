#include "app/cuda/checks/copy_checks.h"

#include <algorithm>
#include "sim/core/source_text.h"

namespace warploom::runtime {
namespace {

// On the host, a variable's name stands for its shadow, which is the host's own memory.
void check_for_a_symbol(Runtime& runtime, const End& end, bool is_refused, const char* cure) {
  const std::optional<std::string> variable = runtime.modules.shadowed_at(end.rows.address);
  if (!variable) return;
  const Message facts("cuda.end_is_symbol"_id, {{"end", end.role}, {"variable", *variable}, {"call", cure}});
  if (is_refused) fail(cudaErrorInvalidValue, FindingKind::bad_symbol, facts);
  runtime.report(FindingKind::bad_symbol, Severity::warning, {"slip.misses_the_device"_id, {{"facts", facts}}});
}

bool is_one_sizeof(std::string_view text) {
  return text.starts_with("sizeof") && text.find('*') == std::string_view::npos;
}

// `&pointer` for `pointer`. Where the driver takes it, only the source can tell it from a copy of the pointer itself.
void check_for_a_pointers_address(Runtime& runtime, const End& end, size_t argument, bool is_refused) {
  const std::string_view text = runtime.host.argument_text(argument);
  const std::string_view name = text.substr(text.rfind('&') + 1);
  const bool has_ampersand = text.find('&') != std::string_view::npos && std::ranges::all_of(name, is_name_letter);
  const bool is_oversized =
      has_ampersand && end.span() > sizeof(Address) && !is_one_sizeof(runtime.host.argument_text(2));
  Address pointer = 0;
  if (!end.is_pageable() || (!is_refused && !is_oversized) ||
      !runtime.host.read(end.rows.address, std::as_writable_bytes(std::span(&pointer, 1))))
    return;
  const Buffer* buffer = runtime.memory.find(pointer);
  if (is_refused && buffer != nullptr && buffer->holds(pointer)) {
    fail(cudaErrorInvalidValue, FindingKind::host_pointer,
         {"cuda.end_is_pointer"_id, {{"end", end.role}, {"buffer", buffer->name}}});
  }
  if (!is_refused && (buffer != nullptr ? buffer->bytes : runtime.host.size_on_the_heap(pointer)) == end.span()) {
    runtime.report(FindingKind::host_pointer, Severity::error,
                   {"slip.end_is_pointer"_id, {{"end", end.role}, {"pointer", name}, {"bytes", end.span()}}});
  }
}

// The driver knows where each pointer leads. It objects only when pageable memory is said to be the device's.
void check_direction(Runtime& runtime, const End& to, const End& from, int kind, bool says_to_device,
                     bool says_from_device) {
  constexpr std::array kNames{"HostToHost", "HostToDevice", "DeviceToHost", "DeviceToDevice"};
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
  if (!bytes || end.span() <= *bytes) return;
  runtime.report(FindingKind::copy_size, Severity::error,
                 {"slip.past_host_end"_id, {{"bytes", end.span()}, {"end", end.role}, {"size", *bytes}}});
}

}  // namespace

void check_ends(Runtime& runtime, const End& to, const End& from, int kind) {
  const bool says_to_device = kind == cudaMemcpyHostToDevice || kind == cudaMemcpyDeviceToDevice;
  const bool says_from_device = kind == cudaMemcpyDeviceToHost || kind == cudaMemcpyDeviceToDevice;
  check_for_a_symbol(runtime, to, says_to_device, "cudaMemcpyToSymbol");
  check_for_a_symbol(runtime, from, says_from_device, "cudaMemcpyFromSymbol");
  // If the other end is out of place too, it is the direction that is wrong.
  check_for_a_pointers_address(runtime, to, 0, says_to_device && (says_from_device || !from.is_on_the_device()));
  check_for_a_pointers_address(runtime, from, 1, says_from_device && (says_to_device || !to.is_on_the_device()));
  if (kind != cudaMemcpyDefault) check_direction(runtime, to, from, kind, says_to_device, says_from_device);
  for (const End& end : {to, from}) check_host_size(runtime, end);
}

void check_end_of_fill(Runtime& runtime, const End& to) {
  if (!to.is_pageable()) return;
  if (const std::optional<std::string> variable = runtime.modules.shadowed_at(to.rows.address))
    fail(cudaErrorInvalidValue, FindingKind::bad_symbol, {"cuda.fills_symbol"_id, {{"variable", *variable}}});
  check_for_a_pointers_address(runtime, to, 0, true);
  fail(cudaErrorInvalidValue, FindingKind::host_pointer, "cuda.fills_the_host"_id);
}

void check_results_copied(Runtime& runtime, const End& from) {
  Buffer& buffer = *from.buffer;
  const bool counts_elements = buffer.element_bytes > 1 && from.span() * buffer.element_bytes == buffer.bytes &&
                               from.span() > 16 && from.extent().first == 0 &&
                               buffer.written_by_kernels.covers({0, buffer.bytes});
  buffer.short_copy.reset();
  if (counts_elements && runtime.site().text.find("sizeof") == std::string_view::npos) {
    buffer.short_copy = runtime.finding(FindingKind::copy_size, Severity::warning,
                                        {"slip.counts_elements"_id, {{"bytes", from.span()}, {"buffer", buffer.name}}});
  }
}

}  // namespace warploom::runtime
