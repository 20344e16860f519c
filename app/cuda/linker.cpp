#include "app/cuda/linker.h"

#include <algorithm>
#include <bit>
#include <map>
#include <set>
#include <span>

#include "app/cuda/device_runtime.h"
#include "sim/core/error.h"
#include "sim/core/text.h"
#include "sim/ptx/lexer.h"
#include "sim/ptx/module.h"

namespace warploom::runtime {
namespace {

using ptx::Token;

// One thing that stands at the top of a source.
struct Item {
  enum class Kind : uint8_t { setting, file, section, function, variable };

  std::vector<Token> tokens;
  size_t source = 0;
  Kind kind = Kind::variable;
  size_t name_at = 0;
  size_t body_at = 0;  // of a function that has one

  std::string_view name() const { return tokens[name_at].text; }
  bool says(std::string_view word) const {
    return std::ranges::count(std::span(tokens).first(name_at), word, &Token::text) > 0;
  }
  bool is_symbol() const { return kind >= Kind::function; }
  bool is_definition() const { return kind == Kind::function ? body_at > 0 : !says(".extern"); }
  bool is_private() const { return !says(".visible") && !says(".weak") && !says(".extern") && !says(".common"); }
};

Item read_item(ptx::Lexer& lexer, size_t source) {
  Item it{.source = source};
  if (lexer.at(".version") || lexer.at(".target") || lexer.at(".address_size") || lexer.at(".file")) {
    it.kind = lexer.at(".file") ? Item::Kind::file : Item::Kind::setting;
    for (const int line = lexer.peek().line; lexer.peek().line == line && lexer.peek().kind != Token::Kind::end;)
      it.tokens.push_back(lexer.take());
    return it;
  }
  if (lexer.at(".section")) it.kind = Item::Kind::section;
  for (int depth = 0; lexer.peek().kind != Token::Kind::end;) {
    const Token& token = it.tokens.emplace_back(lexer.take());
    const size_t at = it.tokens.size() - 1;
    if (depth == 0 && (token.text == ".func" || token.text == ".entry")) it.kind = Item::Kind::function;
    if (depth == 0 && it.name_at == 0 && token.kind == Token::Kind::word && token.text[0] != '.') it.name_at = at;
    if (depth == 0 && token.text == "{" && it.kind != Item::Kind::variable) it.body_at = at;
    depth += int(token.text == "(" || token.text == "{") - int(token.text == ")" || token.text == "}");
    if (depth == 0 && token.text == (it.body_at > 0 ? "}" : ";")) break;
  }
  return it;
}

// Each parameter is a number, or an array of bytes, with perhaps some padding before it.
uint32_t most_parameter_bytes(const Item& kernel) {
  uint32_t bytes = 0;
  for (size_t at = kernel.name_at; at < kernel.body_at; ++at) {
    const std::string_view word = kernel.tokens[at].text;
    if (word == ".param") bytes += 2 * sizeof(uint64_t);
    if (word == "[" || word == ".align") bytes += std::stoi(std::string(kernel.tokens[at + 1].text), nullptr, 0);
  }
  return bytes;
}

class Linker {
 public:
  explicit Linker(const std::vector<std::string>& sources) : sources_(sources), new_names_(sources.size()) {
    for (size_t source = 0; source < sources.size(); ++source) {
      for (ptx::Lexer lexer(sources[source], "PTX"); lexer.peek().kind != Token::Kind::end;)
        items_.push_back(read_item(lexer, source));
    }
    keep_private_names_apart();
    for (const Item& it : items_) {
      if (it.is_symbol() && it.is_definition()) define(it);
    }
  }

  // A name must be declared before it is used, so all declarations of functions come first, and then all variables.
  Linked link() {
    write_settings();
    std::set<std::string> declared;
    for (const Item& it : items_) {
      if (it.is_symbol() && !it.is_definition() && declared.insert(name_of(it)).second) declare(it);
    }
    for (const Item::Kind kind : {Item::Kind::variable, Item::Kind::function}) {
      for (const Item& it : items_) {
        if (it.kind == kind && it.is_definition() && definitions_.at(name_of(it)) == &it) write(it, it.tokens.size());
      }
    }
    for (const Item& it : items_) {
      // The other sections are a debugger's, and cannot be laid end to end.
      if (it.kind == Item::Kind::file || (it.kind == Item::Kind::section && it.tokens[1].text == ".debug_str"))
        write(it, it.tokens.size());
    }
    return std::move(linked_);
  }

 private:
  std::string name_in(size_t source, std::string_view name) const {
    const auto found = new_names_[source].find(name);
    return found == new_names_[source].end() ? std::string(name) : found->second;
  }
  std::string name_of(const Item& item) const { return name_in(item.source, item.name()); }

  void keep_private_names_apart() {
    std::map<std::string_view, std::set<size_t>> users;
    for (const Item& it : items_) {
      if (it.is_symbol()) users[it.name()].insert(it.source);
    }
    for (const Item& it : items_) {
      const auto rename = [&](std::string_view name) {
        new_names_[it.source][name] = fmt::format("{}${}", name, it.source);
      };
      if (it.is_symbol() && it.is_private() && users[it.name()].size() > 1) rename(it.name());
      for (size_t at = 1; it.kind == Item::Kind::section && at < it.tokens.size(); ++at) {
        if (it.tokens[at].text == ":") rename(it.tokens[at - 1].text);
      }
    }
  }

  void define(const Item& item) {
    const auto [entry, is_new] = definitions_.try_emplace(name_of(item), &item);
    if (entry->second->says(".weak") && !item.says(".weak")) entry->second = &item;
    if (!is_new || !item.says(".entry")) return;
    linked_.kernels.push_back(name_of(item));
    const KernelAddress address{most_parameter_bytes(item), uint32_t(linked_.kernels.size())};
    kernel_addresses_[name_of(item)] = std::bit_cast<uint64_t>(address);
  }

  void write_settings() {
    std::string_view target;
    const auto is_later = [&](std::string_view it) {
      return std::strtol(&it[3], nullptr, 10) > std::strtol(&target[3], nullptr, 10);
    };
    for (const Item& it : items_) {
      if (it.tokens[0].text == ".target" && (target.empty() || is_later(it.tokens[1].text))) target = it.tokens[1].text;
    }
    linked_.ptx = fmt::format(".version {}\n.target {}\n.address_size 64\n", items_.at(0).tokens.at(1).text, target);
  }

  void declare(const Item& item) {
    const std::string name = name_of(item);
    const auto found = definitions_.find(name);
    if (found == definitions_.end()) {
      if (name.starts_with(kDeviceRuntimePrefix))
        refuse("nested.lacks_call"_id, {{"call", "cuda" + name.substr(kDeviceRuntimePrefix.size())}});
      if (item.kind == Item::Kind::function && name.starts_with("_Z"))
        refuse("native.undefined"_id, {{"names", ptx::readable_name(name)}});
      write(item, item.tokens.size());
    } else if (item.kind == Item::Kind::function && !item.says(".entry")) {
      write(*found->second, found->second->body_at);
      linked_.ptx += ";\n";
    }
  }

  std::string spelling_of(const Item& item, size_t at) {
    const std::string_view text = item.tokens[at].text;
    const std::string_view before = at > 0 ? item.tokens[at - 1].text : "";
    if (before == ".loc" || before == ".file" || before == "inlined_at")
      return std::to_string(files_.try_emplace({item.source, text}, files_.size() + 1).first->second);
    if (item.tokens[at].kind != Token::Kind::word) return std::string(text);
    std::string name = name_in(item.source, text);
    return at != item.name_at && kernel_addresses_.contains(name) ? std::to_string(kernel_addresses_[name]) : name;
  }

  // What stands between the tokens is kept.
  void write(const Item& item, size_t tokens) {
    size_t written = item.tokens[0].offset;
    for (size_t at = 0; at < tokens; ++at) {
      const Token& token = item.tokens[at];
      linked_.ptx.append(sources_[item.source], written, token.offset - written).append(spelling_of(item, at));
      written = token.offset + token.text.size();
    }
    linked_.ptx += '\n';
  }

  const std::vector<std::string>& sources_;
  std::vector<Item> items_;
  std::vector<std::map<std::string_view, std::string>> new_names_;  // by source
  std::map<std::string, const Item*> definitions_;
  std::map<std::string, uint64_t> kernel_addresses_;
  std::map<std::pair<size_t, std::string_view>, size_t> files_;  // by source, and its own number for the file
  Linked linked_;
};

}  // namespace

Linked link_ptx(const std::vector<std::string>& sources) { return Linker(sources).link(); }

}  // namespace warploom::runtime
