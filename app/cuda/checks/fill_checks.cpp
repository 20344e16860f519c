#include "app/cuda/checks/fill_checks.h"

#include <algorithm>
#include "app/cuda/arguments.h"
#include "sim/core/text.h"

namespace warploom::runtime {
namespace {

// What people fill with on purpose: nothing, all ones, very large or small numbers, and marks that stand out.
constexpr auto kPatterns =
    std::to_array<uint8_t>({0, 0xff, 0x3f, 0x7f, 0x80, 0xc0, 0x55, 0x5a, 0xa5, 0xaa, 0xab, 0xcc, 0xcd});

// As "1.5f" is. The call sees only what is left of it as an int.
bool is_a_real_but_zero(std::string_view text) {
  return text.find('.') != std::string_view::npos &&
         text.find_first_not_of("0123456789.+-eEfF") == std::string_view::npos &&
         text.find_first_of("0123456789") < text.find_first_of("eEfF") &&
         text.find_first_of("123456789") < text.find_first_of("eE");
}

std::optional<Element> element_in_sizeof(std::string_view text) {
  constexpr std::string_view kStart = "sizeof(";
  const size_t start = text.find(kStart);
  if (start == std::string_view::npos) return std::nullopt;
  text.remove_prefix(start + kStart.size());
  const std::optional<Numbers> numbers = numbers_in(trimmed(text.substr(0, text.find(')'))));
  return numbers ? std::optional(numbers->element) : std::nullopt;
}

bool is_within_reach(const Buffer& buffer, const Extent& bytes) {
  return buffer.doubtful_fill && bytes.first < buffer.doubtful_fill->bytes.end &&
         buffer.doubtful_fill->bytes.first < bytes.end;
}

}  // namespace

void check_fill(Runtime& runtime, const End& to, int value) {
  Buffer& buffer = *to.buffer;
  forget_fill(buffer, to.extent());
  // Only cudaMemset2D has a pitch before the value.
  const size_t place = runtime.call().starts_with("cudaMemset2D") ? 2 : 1;
  const std::string_view text = runtime.host.argument_text(place);
  const bool is_spelled_out = lower_case(text).find("0x") != std::string::npos || text.starts_with('\'');
  const auto byte = uint8_t(value);
  const auto about_it = [&](MessageId id) {
    return Message(id, {{"call", runtime.call()}, {"buffer", buffer.name}, {"byte", byte}});
  };
  if (is_a_real_but_zero(text)) {
    runtime.report(FindingKind::fill_value, Severity::error, about_it("slip.fills_with_real"_id).with({"value", text}));
  } else if (value < INT8_MIN || value > UINT8_MAX) {
    if (uint32_t(value) == byte * 0x0101'0101U || (value == byte * 0x0101 && is_spelled_out)) return;
    runtime.report(FindingKind::fill_value, is_spelled_out ? Severity::warning : Severity::error,
                   about_it("slip.fills_with_more"_id).with({"value", value}));
  } else if (!is_spelled_out && std::ranges::count(kPatterns, byte) == 0) {
    buffer.doubtful_fill = {runtime.site(), value, to.extent(),
                            element_in_sizeof(runtime.host.argument_text(place + 1))};
    // Single bytes of larger elements are plainly meant as bytes.
    if (to.size.width == 1) buffer.doubtful_fill.reset();
  }
}

void judge_fill(Runtime& runtime, Buffer& buffer, const Extent& read) {
  if (!is_within_reach(buffer, read)) return;
  const DoubtfulFill fill = *std::exchange(buffer.doubtful_fill, std::nullopt);
  const std::optional<Element> element = buffer.element ? buffer.element : fill.element;
  if (!element || bytes_of(*element) == 1) return;
  std::array<std::byte, sizeof(uint64_t)> bytes{};
  bytes.fill(std::byte(fill.value));
  runtime.report({.kind = FindingKind::fill_value,
                  .severity = Severity::warning,
                  .file = fill.site.file,
                  .line = fill.site.line,
                  .message = {"slip.fills_elements"_id,
                              {{"value", fill.value},
                               {"buffer", buffer.name},
                               {"bytes", bytes_of(*element)},
                               {"result", format_element(*element, bytes.data())}}},
                  .buffer = buffer.name});
}

void forget_fill(Buffer& buffer, const Extent& written) {
  if (buffer.doubtful_fill && written.covers(buffer.doubtful_fill->bytes)) buffer.doubtful_fill.reset();
}

}  // namespace warploom::runtime
