#include "app/guess/draft.h"

#include <algorithm>

#include "app/scenario/table.h"
#include "sim/core/source_text.h"
#include "sim/core/text.h"

namespace warploom::app {
namespace {

// A plain number needs no quotes.
std::string toml_expression(std::string_view text) {
  text = trimmed(text);
  const bool is_whole = !text.empty() && text.size() < 18 &&
                        text.find_first_not_of("0123456789") == std::string_view::npos &&
                        (text[0] != '0' || text.size() == 1);
  return is_whole ? std::string(text) : app::quoted(text);
}

std::string toml_list(std::vector<std::string> items, std::string (*written)(std::string_view)) {
  for (std::string& item : items) item = written(item);
  return "[" + listed(items) + "]";
}

// No expression ends as a file's name does.
bool names_a_data_file(std::string_view text) {
  return std::ranges::any_of(
      std::array{".png", ".csv", ".tsv", ".txt", ".npy", ".npz", ".bin", ".raw", ".dat", ".jpg", ".jpeg"},
      [lower = lower_case(text)](const char* ending) { return lower.ends_with(ending); });
}

// The key that fills a buffer, and its value.
std::pair<std::string, std::string> contents_of(std::string_view init) {
  if (init.size() > 2 && init.starts_with('"') && init.ends_with('"'))
    return {"text", app::quoted(init.substr(1, init.size() - 2))};
  if (names_a_data_file(init)) return {"file", app::quoted(init)};
  const std::vector<std::string> values = parts_of_list(init);
  if (values.size() > 1) return {"values", toml_list(values, toml_expression)};
  return {"init", toml_expression(init)};
}

std::string toml_of(const std::vector<Draft::Argument>& arguments, const std::string& indent);

std::string toml_of(const Draft::Argument& it, const std::string& indent) {
  std::vector<std::string> keys{"name = " + app::quoted(it.name)};
  std::vector<std::string> guessed;
  const auto add = [&](const std::string& key, const std::string& value, bool is_guess) {
    keys.push_back(key + " = " + value);
    if (is_guess) guessed.push_back(key);
  };
  if (it.fields.empty()) add("type", app::quoted(name_of(it.element)), false);
  const std::string_view init = it.is_buffer && it.fields.empty() ? trimmed(it.init) : "";
  const auto [init_key, init_value] = contents_of(init);
  const std::vector<std::string> sizes = parts_of_list(it.size);
  if (it.is_buffer && sizes.size() > 1) {
    add("shape", toml_list(sizes, toml_expression), it.guesses_size);
  } else if (it.is_buffer ? init_key == "init" || !trimmed(it.size).empty() : it.fields.empty()) {
    add(it.is_buffer ? "count" : "value", toml_expression(it.size), it.guesses_size);
  }
  if (it.repeat > 1) add("repeat", std::to_string(it.repeat), false);
  if (!trimmed(it.offset).empty()) add("offset", toml_expression(it.offset), it.guesses_size);
  if (!init.empty()) add(init_key, init_value, it.guesses_init);
  if (!guessed.empty()) add("guessed", toml_list(guessed, app::quoted), false);
  if (!it.fields.empty()) add("fields", toml_of(it.fields, indent), false);
  return fmt::format("{}{{ {} }},\n", indent, listed(keys));
}

std::string toml_of(const std::vector<Draft::Argument>& arguments, const std::string& indent) {
  std::string text = "[\n";
  for (const Draft::Argument& it : arguments) text += toml_of(it, indent + "  ");
  return text + indent + "]";
}

}  // namespace

std::vector<std::string> parts_of_list(std::string_view text) {
  std::string hidden(text);
  std::ranges::replace(hidden, '<', '|');  // it is no bracket here
  std::vector<std::string> parts;
  for (const std::string_view part : split_list(hidden))
    parts.emplace_back(part.empty() ? "" : trimmed(text.substr(part.data() - hidden.data(), part.size())));
  return parts;
}

std::vector<Draft::Argument*> Draft::inputs() {
  std::vector<Argument*> all;
  for (std::vector<Argument>* list : {&arguments, &variables}) {
    for (Argument& it : *list) {
      if (it.is_buffer || it.fields.empty()) {
        all.push_back(&it);
        continue;
      }
      for (Argument& member : it.fields) {
        if (!member.is_padding()) all.push_back(&member);
      }
    }
  }
  return all;
}

void Draft::move(const std::filesystem::path& from, const std::filesystem::path& to) {
  const auto move_path = [&](std::string& path) {
    path = proximate(absolute(from / trimmed(path)), absolute(to / ".").lexically_normal()).generic_string();
  };
  move_path(source);
  std::vector<std::string> folders = trimmed(include).empty() ? std::vector<std::string>() : parts_of_list(include);
  std::ranges::for_each(folders, move_path);
  include = listed(folders);
  for (Argument* it : inputs()) {
    if (names_a_data_file(trimmed(it->init))) move_path(it->init);
  }
}

std::string Draft::to_toml() const {
  std::string text =
      "# What `guessed` names is Warploom's guess, and findings say so. Take a name out once you have checked it.\n";
  text += fmt::format("format = 2\nsource = {}\nkernel = {}\ngrid = {}\n", app::quoted(source), app::quoted(kernel),
                      toml_list(parts_of_list(grid), toml_expression));
  if (!trimmed(block).empty()) text += fmt::format("block = {}\n", toml_list(parts_of_list(block), toml_expression));
  if (!trimmed(shared_bytes).empty()) text += fmt::format("shared_bytes = {}\n", toml_expression(shared_bytes));
  if (!trimmed(include).empty()) text += fmt::format("include = {}\n", toml_list(parts_of_list(include), app::quoted));
  if (as_written) text += "as_written = true  # or the compiler would remove what there is to see\n";
  std::vector<std::string> macros;
  for (const Constant& it : constants) {
    if (it.is_macro) macros.push_back(fmt::format("{0} = \"{0}\"", it.name));
  }
  if (!macros.empty()) text += fmt::format("defines = {{ {} }}\n", listed(macros));
  if (!guessed.empty()) text += fmt::format("guessed = {}\n", toml_list({guessed.begin(), guessed.end()}, app::quoted));
  text += fmt::format("args = {}\n", toml_of(arguments, ""));
  if (!variables.empty()) text += fmt::format("variables = {}\n", toml_of(variables, ""));
  text += "\n[params]\n";
  for (const Constant& it : constants)
    text += it.slider.empty() ? fmt::format("{} = {}\n", it.name, it.value)
                              : fmt::format("{} = {{ value = {}, {} }}\n", it.name, it.value, it.slider);
  return text;
}

}  // namespace warploom::app
