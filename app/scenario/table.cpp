#include "app/scenario/table.h"

#include <algorithm>

#include "app/text/suggestion.h"
#include "app/text/text_file.h"
#include "sim/core/error.h"
#include "sim/core/text.h"

namespace warploom::app {
namespace {

constexpr int kMostKeyParts = 16;

// Just past the string that starts at `at`. Up to two more quotes may stand before the three that close a long one.
size_t past_string(std::string_view text, size_t at) {
  const char quote = text[at];
  const std::string closing(text.substr(at, 3) == std::string(3, quote) ? 3 : 1, quote);
  for (at += closing.size(); at < text.size() && !text.substr(at).starts_with(closing); ++at) {
    if (text[at] == '\n' && closing.size() == 1) return at;
    at += text[at] == '\\' && quote == '"';
  }
  return closing.size() == 1 ? at + 1 : text.find_first_not_of(quote, at);
}

// Each part of a dotted key is a table inside the last. toml++ recurses through them, and sets no limit.
void require_shallow_keys(const std::string& name, std::string_view text) {
  int parts = 1;
  for (size_t at = 0; at < text.size();) {
    const char letter = text[at];
    parts = letter == '.' ? parts + 1 : letter == '=' || letter == ',' || letter == '\n' ? 1 : parts;
    if (parts > kMostKeyParts) {
      refuse_at(name, int(std::ranges::count(text.substr(0, at), '\n')) + 1,
                {"toml.deep_key"_id, {{"most", kMostKeyParts}}});
    }
    at = letter == '#' ? text.find('\n', at) : letter == '"' || letter == '\'' ? past_string(text, at) : at + 1;
  }
}

}  // namespace

toml::table parse_toml(const std::string& name, std::string_view text) try {
  require_shallow_keys(name, text);
  return toml::parse(text);
} catch (const toml::parse_error& error) {
  const size_t line = error.source().begin.line;
  const std::vector<std::string_view> lines = split(text, '\n');
  const std::string_view culprit = line - 1 < lines.size() ? lines[line - 1] : "";
  refuse_pasted_characters(name, std::string(line - 1, '\n').append(culprit.substr(0, culprit.find('#'))));
  const bool has_backslash = error.description().find("escape") != std::string_view::npos;
  refuse_at(name, int(line), {has_backslash ? "toml.backslash"_id : "toml.syntax"_id, {{"text", error.description()}}});
}

Table::Table(const toml::node& node, std::string file) : table_(node.as_table()), file_(std::move(file)) {
  if (table_ == nullptr) place_of(node).refuse("toml.not_table"_id);
}

Where Table::place_of(const toml::node& node) const { return {file_, std::max(int(node.source().begin.line), 1)}; }

void Table::fail(std::string_view key, const Message& problem) const {
  const toml::node* node = table_->get(key);
  (node != nullptr ? place_of(*node) : place()).refuse(problem.with({"key", key}));
}

const toml::node* Table::find(std::string_view key) {
  asked_.emplace_back(key);
  return table_->get(key);
}

std::optional<std::string> Table::text(std::string_view key) {
  const toml::node* node = find(key);
  if (node != nullptr && !node->is_string()) fail(key, "key.not_text"_id);
  return node == nullptr ? std::nullopt : node->value<std::string>();
}

std::optional<bool> Table::flag(std::string_view key) {
  const toml::node* node = find(key);
  if (node != nullptr && !node->is_boolean()) fail(key, "key.not_flag"_id);
  return node == nullptr ? std::nullopt : node->value<bool>();
}

Number Table::number_of(const toml::node& node) const {
  if (node.is_boolean()) return Number::of(node.as_boolean()->get());
  if (!node.is_number()) place_of(node).refuse(node.is_string() ? "toml.quoted_number"_id : "toml.not_number"_id);
  return node.is_integer() ? Number::of(node.as_integer()->get()) : Number::of_real(node.as_floating_point()->get());
}

std::optional<Number> Table::number(std::string_view key) {
  const toml::node* node = find(key);
  return node == nullptr ? std::nullopt : std::optional(number_of(*node));
}

std::optional<int64_t> Table::integer(std::string_view key) {
  const std::optional<Number> value = number(key);
  if (value && !value->whole()) fail(key, "key.not_whole"_id);
  return value ? value->whole() : std::nullopt;
}

Expression Table::expression_of(const toml::node& node) const {
  return node.is_string() ? Expression(node.as_string()->get(), place_of(node))
                          : Expression(number_of(node), place_of(node));
}

std::optional<Expression> Table::expression(std::string_view key) {
  const toml::node* node = find(key);
  return node == nullptr ? std::nullopt : std::optional(expression_of(*node));
}

std::optional<Table> Table::table(std::string_view key) {
  const toml::node* node = find(key);
  return node == nullptr ? std::nullopt : std::optional(Table(*node, file_));
}

std::vector<const toml::node*> Table::list(std::string_view key) {
  const toml::node* node = find(key);
  if (node == nullptr) return {};
  if (!node->is_array()) return {node};
  std::vector<const toml::node*> items;
  for (const toml::node& item : *node->as_array()) items.push_back(&item);
  return items;
}

std::vector<Expression> Table::expressions(std::string_view key) {
  std::vector<Expression> all;
  for (const toml::node* item : list(key)) all.push_back(expression_of(*item));
  return all;
}

std::vector<Table> Table::tables(std::string_view key) {
  std::vector<Table> all;
  for (const toml::node* item : list(key)) all.emplace_back(*item, file_);
  return all;
}

std::vector<std::string> Table::keys() const {
  std::vector<std::string> all;
  for (const auto& [key, node] : *table_) all.emplace_back(key.str());
  std::ranges::sort(all, [&](const std::string& a, const std::string& b) {
    return table_->get(a)->source().begin < table_->get(b)->source().begin;
  });
  return all;
}

void Table::refuse_other_keys() const {
  for (const std::string& key : keys()) {
    if (std::ranges::count(asked_, key) > 0) continue;
    place_of(*table_->get(key)).refuse(sentences({{"key.unknown"_id, {{"key", key}}}, did_you_mean(key, asked_)}));
  }
}

int Table::require_format(int64_t newest) {
  const int64_t format = integer("format").value_or(1);
  if (format < 1) fail("format", "key.format_too_low"_id);
  if (format > newest) fail("format", {"key.format_too_new"_id, {{"format", format}, {"newest", newest}}});
  return int(format);
}

std::string quoted(std::string_view text) {
  std::string result = "\"";
  for (const char letter : text) {
    result += letter == '"' || letter == '\\'             ? std::string{'\\', letter}
              : uint8_t(letter) < ' ' || letter == '\x7f' ? fmt::format("\\u{:04x}", int(letter))
                                                          : std::string{letter};
  }
  return result + '"';
}

}  // namespace warploom::app
