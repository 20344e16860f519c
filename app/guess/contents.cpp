#include "app/guess/contents.h"

#include <algorithm>

#include "app/guess/constants.h"
#include "app/guess/names.h"
#include "app/guess/size_formula.h"
#include "sim/core/text.h"

namespace warploom::app {
namespace {

constexpr std::string_view kPictureWords = "img image picture pic pixel photo rgb rgba gray grey frame";
constexpr const char* kAnyBytes = "int(random(i) * 256)";
constexpr const char* kProseBytes = "text(i)";

// Such as -1 or INT_MAX, for a vertex that has not been reached.
std::optional<int64_t> mark_in(const Usage::Array& use) {
  const auto found = std::ranges::find_if(use.meets, [](int64_t it) { return it == -1 || it >= 9999; });
  return found == use.meets.end() ? std::nullopt : std::optional(*found);
}

class Filler {
 public:
  Filler(const Clues& clues, const Choices& choices, Proposal& proposal, std::string items)
      : clues_(clues), choices_(choices), proposal_(proposal), items_(std::move(items)) {
    std::ranges::copy_if(proposal.draft.inputs(), std::back_inserter(buffers_), &Draft::Argument::is_buffer);
  }

  void fill() {
    for (Draft::Argument* it : buffers_) {
      const Usage::Array& use = use_of(*it);
      if (it->guesses_size) {
        if (it->size != "1" || it->fields.empty()) it->size = items_;
        proposal_.open_sizes.insert(it->name);
        if (!use.is_steered && !use.is_written() && !knows_its_bounds()) proposal_.open_starts.insert(it->name);
      }
      if (it->guesses_init && (use.is_read || use.is_written())) it->init = contents_of(*it, use);
      for (Draft::Argument& field : it->fields) {
        if (use.is_written() && !use.is_read) field = {field.name, field.element, false, "0", "", {}, field.repeat};
      }
    }
    for (Draft::Argument* it : buffers_) {
      if (holds_offsets(*it)) make_sparse(*it);
    }
    for (Draft::Argument* it : buffers_) {
      if (choices_.contents.contains(it->name)) it->init = choices_.contents.at(it->name);
    }
  }

 private:
  const Usage::Array& use_of(const Draft::Argument& buffer) const { return clues_.usage.arrays.at(buffer.name); }

  // Such a kernel has no excuse for reading before a buffer's start.
  bool knows_its_bounds() const {
    return std::ranges::any_of(clues_.usage.axes,
                               [](const Usage::Axis& it) { return it.of_blocks || it.of_threads; }) &&
           std::ranges::any_of(clues_.usage.scalars,
                               [](const auto& it) { return sounds_like_a_size(it.first) || it.second.is_an_end; });
  }

  bool holds_integers(const Draft::Argument& it) const {
    return it.guesses_init && it.fields.empty() && !is_float(it.element) && !use_of(it).is_written();
  }

  bool holds_offsets(const Draft::Argument& it) const {
    return holds_integers(it) && bytes_of(it.element) > 1 && !use_of(it).indexes.empty() && use_of(it).holds_offsets &&
           !clues_.expects_order;
  }

  // Two inputs that were alike might cancel out.
  std::string plain_data(const Draft::Argument& it, const Usage::Array& use) {
    const size_t position = plain_inputs_++;
    if (!use.is_written() && (clues_.expects_order || has_one_of(it.name, "sorted")))
      return fmt::format("sorted(i, {})", position);
    if (is_float(it.element) && choices_.has_varied_reals) return fmt::format("0.5 + random(i, {})", position);
    return it.guesses_size || it.init.empty() || it.init == "i % 7"
               ? fmt::format("i % {}", std::array{7, 5, 3, 11, 13}[position % 5])
               : it.init;
  }

  static std::string bytes_for(const Draft::Argument& it, const Usage::Array& use) {
    const bool meets_letters = std::ranges::any_of(use.meets, [](int64_t number) {
      return number == ' ' || number == '\n' || (number >= 'a' - 1 && number <= 'z' + 1 && number != 100);
    });
    if (has_one_of(it.name, "flag mask frontier visited active alive valid cell board")) return "random(i) < 0.3";
    const bool is_text = meets_letters || has_one_of(it.name, "text txt str string char letter word message pattern") ||
                         (it.element == Element::i8 && !has_one_of(it.name, kPictureWords));
    return is_text ? kProseBytes : it.element == Element::i8 ? "int(random(i) * 128)" : kAnyBytes;
  }

  std::string number_of_bins() const {
    for (const Draft::Argument* it : proposal_.draft.inputs()) {
      if (!it->is_buffer && !is_float(it->element) && has_one_of(it->name, "bin nbin bucket")) return it->size;
    }
    return std::to_string(clues_.constant_about("bin nbin bucket").value_or(16));
  }

  // The least of the sizes that the source gave to the buffers which `use` indexes, or else `otherwise`.
  std::string range_for(const Usage::Array& use, std::string otherwise) const {
    std::optional<int64_t> least;
    for (const Draft::Argument* it : buffers_) {
      const std::optional<int64_t> count = value_in(proposal_.draft, it->size);
      if (it->guesses_size || !use.indexes.contains(it->name) || !count || (least && *least <= *count)) continue;
      least = count;
      otherwise = use_of(*it).holds_offsets ? it->size + " - 1" : it->size;
    }
    return otherwise;
  }

  std::string indices_for(const Usage::Array& use) {
    const bool counts = use.tallies && std::ranges::none_of(buffers_, [&](const Draft::Argument* it) {
                          return use.indexes.contains(it->name) && (is_float(it->element) || use_of(*it).holds_offsets);
                        });
    const std::string range = range_for(use, counts ? number_of_bins() : items_);
    const bool adds_atomically =
        std::ranges::any_of(use.indexes, [&](const auto& it) { return clues_.usage.arrays.at(it).is_atomic; });
    if (use.scatters || (use.tallies && !counts && !adds_atomically))
      return fmt::format("shuffled(i % {0}, {0})", range.find(' ') == std::string::npos ? range : "(" + range + ")");
    return fmt::format("int(random(i, {}) * {})", plain_inputs_++, as_factor(range));
  }

  std::string contents_of(const Draft::Argument& it, const Usage::Array& use) {
    if (!use.is_read) return "";
    const bool is_about_paths = has_one_of(it.name, "level dist distance cost depth parent") ||
                                std::ranges::any_of(clues_.usage.arrays, [](const auto& array) {
                                  return array.second.holds_offsets && !array.second.indexes.empty();
                                });
    if (is_about_paths && mark_in(use) && use.indexes.empty()) return fmt::format("i == 0 ? 0 : {}", *mark_in(use));
    if (use.is_written() && !is_float(it.element)) {
      const bool holds_flags = !use.meets.empty() && *use.meets.begin() >= 0 && *use.meets.rbegin() <= 1 &&
                               has_one_of(it.name, "visited frontier flag mask seen done");
      if (holds_flags || use.is_atomic) return "";
    }
    if (use.is_written() && sounds_like_an_output(it.name)) return "";
    if (is_float(it.element)) return plain_data(it, use);
    if (bytes_of(it.element) == 1) return bytes_for(it, use);
    return use.indexes.empty() ? plain_data(it, use) : indices_for(use);
  }

  // The buffers that its offsets lead to have an element for each entry. Those that hold indices are its columns.
  void make_sparse(Draft::Argument& offsets) {
    std::vector<Draft::Argument*> entries;
    std::ranges::copy_if(buffers_, std::back_inserter(entries),
                         [&](const auto* it) { return use_of(offsets).indexes.contains(it->name); });
    const auto columns = std::ranges::find_if(
        entries, [&](const auto* it) { return holds_integers(*it) && !use_of(*it).indexes.empty(); });
    const bool is_graph =
        columns != entries.end() && std::ranges::any_of(use_of(**columns).indexes, [&](const auto& it) {
          return clues_.usage.arrays.at(it).is_written() ||
                 has_one_of((*columns)->name, "edge adj adjacency neighbor neighbour");
        });
    const std::string rows = offsets.guesses_size ? items_ : offsets.size + " - 1";
    const auto sized = std::ranges::find(entries, false, &Draft::Argument::guesses_size);
    const std::string each = sized != entries.end() ? fmt::format("max(1, {} / ({}))", as_factor((*sized)->size), rows)
                                                    : guess_constant(proposal_.draft, is_graph ? "degree" : "per_row",
                                                                     4, "min = 2, max = 64");
    const auto give = [&](Draft::Argument& it, const std::string& count, const std::string& init) {
      if (it.guesses_size) it.size = count;
      it.init = init;
      proposal_.open_sizes.erase(it.name);
    };
    const std::string width = columns == entries.end() || is_graph ? rows : range_for(use_of(**columns), rows);
    const std::string matrix = fmt::format("{}, {}{}", rows, each, width == rows ? "" : ", " + width);
    const std::string count = fmt::format("{} * {}", as_factor(rows), each);
    give(offsets, rows + " + 1", fmt::format("{}(i, {})", is_graph ? "edge_start" : "row_start", matrix));
    if (columns == entries.end()) return;
    give(**columns, count,
         fmt::format("{}({}, {})", is_graph ? "edge_to" : "entry_column",
                     (*columns)->guesses_size ? "i" : "i % (" + count + ")", matrix));
  }

  const Clues& clues_;
  const Choices& choices_;
  Proposal& proposal_;
  std::string items_;
  std::vector<Draft::Argument*> buffers_;
  size_t plain_inputs_ = 0;
};

}  // namespace

Proposal with_contents(const Clues& clues, const Choices& choices, Draft draft, const std::string& items) {
  Proposal proposal{std::move(draft)};
  Filler(clues, choices, proposal, items).fill();
  return proposal;
}

std::vector<std::string> other_contents(const Draft::Argument& buffer, const Usage::Array& use) {
  if (!buffer.guesses_init || !buffer.fields.empty() || use.holds_offsets || (!use.is_read && !use.is_atomic))
    return {};
  if (!use.is_read) return {"1000", "-1"};
  if (is_float(buffer.element)) return {"i % 7", "i % 7 - 3", "random(i)", "i == 0 ? 0 : 1e9"};
  if (bytes_of(buffer.element) == 1)
    return {"i == 0", "", "97 + int(random(i) * 26)", "random(i) < 0.3", "i % 4", kAnyBytes};
  return {"i == 0", "", "1 + i % 7", "i % 7 - 3", "i", "i % 2", "i == 0 ? 0 : -1", "i == 0 ? 0 : 1000000"};
}

void paint_if_pixels(Draft::Argument& buffer, const Usage::Array& use) {
  const std::vector<std::string> shape = parts_of_list(buffer.size);
  const bool has_channels =
      shape.size() == 3 && (shape[2] == "3" || shape[2] == "4" || has_one_of(shape[2], "channel"));
  const bool is_pixels = buffer.init == kAnyBytes || (has_one_of(buffer.name, kPictureWords) &&
                                                      buffer.init.starts_with("i % ") && buffer.element != Element::i8);
  if (!buffer.guesses_init || !is_pixels || (shape.size() != 2 && !has_channels)) return;
  if (buffer.init != kAnyBytes && !use.indexes.empty()) return;
  buffer.init = fmt::format("image(i, {})", listed(shape));
}

}  // namespace warploom::app
