// Reads a TOML table strictly: every mistake is an InputError with its file and line, and a key that
// nothing asked for is one too.
#pragma once

#include <toml++/toml.h>
#include <optional>
#include <string>
#include <vector>

#include "app/scenario/expression.h"

namespace warploom::app {

toml::table parse_toml(const std::string& name, std::string_view text);

class Table {
 public:
  Table(const toml::node& node, std::string file);

  const std::string& file() const { return file_; }
  Where place() const { return place_of(*table_); }
  Where place_of(const toml::node& node) const;
  // Refuses at the key's line. `problem` is a whole sentence, and is given the key for its {key}.
  [[noreturn]] void fail(std::string_view key, const Message& problem) const;

  const toml::node* find(std::string_view key);
  std::optional<std::string> text(std::string_view key);
  std::optional<bool> flag(std::string_view key);
  std::optional<Number> number(std::string_view key);
  std::optional<int64_t> integer(std::string_view key);
  std::optional<Expression> expression(std::string_view key);
  std::optional<Table> table(std::string_view key);

  // A single value counts as a list of one.
  std::vector<const toml::node*> list(std::string_view key);
  std::vector<Expression> expressions(std::string_view key);
  std::vector<Table> tables(std::string_view key);

  Number number_of(const toml::node& node) const;
  Expression expression_of(const toml::node& node) const;
  // In the file's order.
  std::vector<std::string> keys() const;

  void refuse_other_keys() const;
  // Formats start at 1, and a file that names none has that one.
  int require_format(int64_t newest);

 private:
  const toml::table* table_;
  std::string file_;
  std::vector<std::string> asked_;
};

// A TOML string.
std::string quoted(std::string_view text);

}  // namespace warploom::app
