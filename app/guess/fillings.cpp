#include "app/guess/fillings.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "app/guess/constants.h"
#include "app/guess/size_formula.h"
#include "app/scenario/data/picture.h"
#include "sim/core/text.h"

namespace warploom::app {
namespace {

// What follows the `i` in the first such call among the draft's buffers.
std::vector<std::string> values_given_to(const std::string& generator, Draft& draft) {
  const std::string start = generator + "(i,";
  for (const Draft::Argument* it : draft.inputs()) {
    if (it->init.starts_with(start) && it->init.ends_with(')'))
      return parts_of_list(it->init.substr(start.size(), it->init.size() - start.size() - 1));
  }
  return {};
}

}  // namespace

std::vector<Filling> fillings_for(const Draft::Argument& buffer, Draft draft) {
  const std::vector<std::string> shape = parts_of_list(buffer.size);
  std::vector<std::string> factors;
  std::ranges::transform(shape, std::back_inserter(factors), as_factor);
  const std::string count = shape.size() == 1 ? shape[0] : fmt::to_string(fmt::join(factors, " * "));
  const bool is_a_picture = shape.size() == 2 || (shape.size() == 3 && value_in(draft, shape[2]).value_or(5) <= 4);
  const std::string rows = count.ends_with(" + 1") ? count.substr(0, count.size() - 4) : count;

  std::vector<Filling> all{
      {"filling.zeros"_id, ""},
      {"filling.counting"_id, "i"},
      {"filling.small"_id, "i % 7"},
      {"filling.random"_id, is_float(buffer.element) ? "random(i)" : "int(random(i) * 100)"},
      {"filling.sorted"_id, "sorted(i)"},
      {"filling.shuffled"_id, fmt::format("shuffled(i, {})", count)},
      {"filling.text"_id, "text(i)"},
      {"filling.image"_id,
       fmt::format("image(i, {})", is_a_picture ? listed(shape) : rounded_up_quotient(count, "64") + ", 64")}};
  for (Filling& it : all) it.size = buffer.size;
  const auto add_pattern = [&](const char* starts, const char* entries, MessageId starts_name, MessageId entries_name) {
    std::vector<std::string> values = values_given_to(starts, draft);
    if (values.size() < 2) values = {rows, "4"};
    all.push_back({starts_name, fmt::format("{}(i, {})", starts, listed(values)), values[0] + " + 1"});
    all.push_back({entries_name, fmt::format("{}(i, {})", entries, listed(values)),
                   fmt::format("{} * {}", as_factor(values[0]), as_factor(values[1]))});
  };
  add_pattern("row_start", "entry_column", "filling.row_starts"_id, "filling.columns"_id);
  add_pattern("edge_start", "edge_to", "filling.edge_starts"_id, "filling.neighbours"_id);
  return all;
}

void fit_to_pictures(Draft& draft, const FileReader& read) {
  for (const Draft::Argument* it : draft.inputs()) {
    const std::string file(trimmed(it->init));
    const std::vector<std::string> shape = parts_of_list(it->size);
    if (!lower_case(file).ends_with(".png") || shape.size() < 2) continue;
    try {
      const PictureSize size = size_of_picture(file, read(file));
      for (const auto& [name, value] : {std::pair(shape[0], size.rows), {shape[1], size.columns}}) {
        Draft::Constant* constant = constant_named(draft, name);
        if (constant == nullptr) continue;
        *constant = {name, std::to_string(value), "", constant->is_macro};
        draft.guessed.erase(name);
      }
    } catch (const InputError&) {
      continue;  // the run will say what is wrong with it
    }
  }
}

}  // namespace warploom::app
