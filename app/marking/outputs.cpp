#include "app/marking/outputs.h"

#include <algorithm>
#include <charconv>
#include <set>

#include "sim/analysis/counters.h"
#include "sim/analysis/owners.h"
#include "sim/core/text.h"

namespace warploom::app {
namespace {

constexpr uint64_t kEventsInASearch = 1'000'000;
constexpr uint64_t kTileBlocksInASearch = 64;
constexpr uint64_t kMostSearches = 32;

using Lines = std::vector<std::string_view>;

uint64_t blocks_in_a_search(const Trial& trial) {
  if (trial.side().kernel() == nullptr) return kTileBlocksInASearch;
  const uint64_t events = analysis::counters_of(*trial.side().kernel(), trial.trace())->warp_instructions;
  const uint64_t usual = events / trial.trace().shape.grid.volume() + 1;
  return std::max<uint64_t>(kEventsInASearch / 4 / usual, 1);  // with room for blocks that do more than is usual
}

void name_writer(const Trial& trial, const analysis::Owner& writer, Verdict& verdict) {
  const Trace& trace = trial.trace();
  const std::string block = trace.shape.grid.name_of(writer.block);
  Message who;
  if (const Kernel* kernel = trial.side().kernel()) {
    const Event& event = trace.detail_of(writer.block, writer.thread / kWarpSize)->events[writer.event];
    verdict.line = kernel->instruction(event.instruction).source.line;
    who = {"verdict.thread_wrote"_id,
           {{"thread", trace.shape.block.name_of(writer.thread)}, {"block", block}, {"line", verdict.line}}};
  } else {
    verdict.line = trace.detail_of(writer.block)->tile_events[writer.event].line;
    who = {"verdict.block_wrote"_id, {{"block", block}, {"line", verdict.line}}};
  }
  verdict.add(who);
}

// Only some blocks fit in one run's detail, so the launch is run again for one stretch of blocks after another.
// The first is as far through the grid as the element is through its buffer.
void find_writer(const Trial& trial, const Buffer& buffer, uint64_t element, Verdict& verdict) {
  const uint64_t blocks = trial.trace().shape.grid.volume();
  const uint64_t stretch = blocks_in_a_search(trial);
  const uint64_t stretches = divide_up(blocks, stretch);
  const auto likeliest = uint64_t(double(element) / double(buffer.count) * double(blocks)) / stretch;
  bool saw_all = stretches <= kMostSearches;
  launch::Options options = trial.options();
  options.checks = false;
  options.event_budget = kEventsInASearch;
  for (uint64_t i = 0; i < std::min(stretches, kMostSearches); ++i) {
    options.focus = (likeliest + i) % stretches * stretch;
    options.detailed_blocks.clear();
    for (uint64_t block = options.focus; block < std::min(options.focus + stretch, blocks); ++block)
      options.detailed_blocks.insert(block);
    const Trial watched = trial.again(options);
    const auto owner = analysis::Owners(watched.side().kernel(), watched.trace(), buffer.name).of(element);
    if (owner && owner->wrote) return name_writer(watched, *owner, verdict);
    saw_all &= std::ranges::all_of(watched.trace().details, &BlockDetail::complete) &&
               analysis::region_named(watched.trace(), buffer.name) != Place::kUnknown;
  }
  if (saw_all)
    verdict.add(trial.side().kernel() != nullptr ? "verdict.no_thread_wrote"_id : "verdict.no_block_wrote"_id);
}

// "c[7]", or "c[1][3]" if the buffer has a shape.
std::string element_name(const Buffer& buffer, uint64_t element) {
  std::string indices;
  for (size_t axis = buffer.shape.size(); axis > 1; element /= buffer.shape[axis])
    indices.insert(0, fmt::format("[{}]", element % buffer.shape[--axis]));
  return fmt::format("{}[{}]{}", buffer.name, element, indices);
}

// A result near zero may be what is left of terms as large as the others.
Tolerance widened(Tolerance tolerance, const Buffer& buffer, std::span<const std::byte> bytes) {
  double total = 0;
  for (size_t at = 0; at < bytes.size(); at += bytes_of(buffer.element)) {
    const double value = load_element(buffer.element, &bytes[at]);
    total += std::isfinite(value) ? std::abs(value) : 0;
  }
  const double rounding = buffer.element == Element::bf16 ? 0x1p-5 : buffer.element == Element::f16 ? 0x1p-8 : 0x1p-12;
  return {std::max(tolerance.relative, rounding),
          tolerance.absolute + tolerance.relative * total / double(std::max<uint64_t>(buffer.count, 1))};
}

// Takes a number such as 1.5 or 2e-3 from the front of a line. A whole number is left to be compared as text.
std::optional<double> take_decimal(std::string_view& line) {
  double value = 0;
  const auto [end, error] = std::from_chars(line.data(), line.data() + line.size(), value);
  const std::string_view number = line.substr(0, end - line.data());
  if (error != std::errc() || number.find_first_of(".eE") >= number.size() - 1) return std::nullopt;
  line.remove_prefix(number.size());
  return value;
}

bool says_the_same(std::string_view line, std::string_view wanted, Tolerance tolerance) {
  while (!line.empty() && !wanted.empty()) {
    const std::optional<double> value = take_decimal(line);
    const std::optional<double> wanted_value = take_decimal(wanted);
    if (value && wanted_value && tolerance.allows(*value, *wanted_value)) continue;
    if (value || wanted_value || line[0] != wanted[0]) return false;
    line.remove_prefix(1);
    wanted.remove_prefix(1);
  }
  return line.empty() && wanted.empty();
}

Lines without(const Lines& all, const Lines& others) {
  std::multiset<std::string_view> unmatched(others.begin(), others.end());
  Lines rest;
  for (const std::string_view line : all) {
    if (unmatched.extract(line).empty()) rest.push_back(line);
  }
  return rest;
}

}  // namespace

bool Tolerance::allows(double value, double wanted) const {
  return value == wanted || (std::isnan(value) && std::isnan(wanted)) ||
         (std::isfinite(wanted) && std::abs(value - wanted) <= absolute + relative * std::abs(wanted));
}

Verdict compare_buffer(const Trial& trial, const Trial& answer, size_t buffer, Tolerance tolerance,
                       bool names_the_writer) {
  const Buffer& it = answer.buffers()[buffer];
  if (tolerance.is_lenient && is_float(it.element)) tolerance = widened(tolerance, it, answer.bytes_of(buffer));
  const size_t size = bytes_of(it.element);
  const auto value = [&](uint64_t i) { return &trial.bytes_of(buffer)[i * size]; };
  const auto wanted = [&](uint64_t i) { return &answer.bytes_of(buffer)[i * size]; };
  uint64_t first = 0;
  uint64_t wrong = 0;
  for (uint64_t i = 0; i < it.count; ++i) {
    if (std::memcmp(value(i), wanted(i), size) == 0) continue;
    if (is_float(it.element) &&
        tolerance.allows(load_element(it.element, value(i)), load_element(it.element, wanted(i))))
      continue;
    if (wrong++ == 0) first = i;
  }
  if (wrong == 0) return {};
  Verdict verdict{"output",
                  {"verdict.wrong_element"_id,
                   {{"element", element_name(it, first)},
                    {"value", format_element(it.element, value(first))},
                    {"wanted", format_element(it.element, wanted(first))}}}};
  verdict.subject = it.name;
  if (names_the_writer) find_writer(trial, it, first, verdict);
  if (wrong > 1) verdict.add({"verdict.wrong_in_all"_id, {{"wrong", wrong}, {"count", it.count}}});
  return verdict;
}

Verdict compare_printed(std::string_view printed, std::string_view wanted, bool in_order, Tolerance tolerance) {
  const Lines lines = split(printed, '\n');
  const Lines wanted_lines = split(wanted, '\n');
  Lines extra = in_order ? lines : without(lines, wanted_lines);
  Lines missing = in_order ? wanted_lines : without(wanted_lines, lines);
  const auto first_difference = [&] {
    return std::ranges::mismatch(extra, missing, [&](auto a, auto b) { return says_the_same(a, b, tolerance); });
  };
  // Lines that differ only within the tolerance pair up as they were printed, or else once they are sorted.
  if (!in_order && first_difference().in1 != extra.end()) {
    std::ranges::sort(extra);
    std::ranges::sort(missing);
  }
  const auto [line, wanted_line] = first_difference();
  if (line == extra.end() && wanted_line == missing.end()) return {};
  const auto start = [](std::string_view text) { return fmt::format("{:.200}", text); };
  if (line == extra.end()) return {"printed", {"verdict.not_printed"_id, {{"wanted", start(*wanted_line)}}}};
  if (wanted_line == missing.end()) return {"printed", {"verdict.extra_line"_id, {{"line", start(*line)}}}};
  return {"printed", {"verdict.wrong_line"_id, {{"line", start(*line)}, {"wanted", start(*wanted_line)}}}};
}

}  // namespace warploom::app
