#include "sim/source/syntax.h"

#include <algorithm>
#include <chrono>
#include <utility>

#include "sim/core/source_text.h"
#include "sim/core/text.h"

extern "C" const TSLanguage* tree_sitter_cuda();

namespace warploom::source {
namespace {

// Such as "We launch it like this:", which gets pasted along with the code.
bool is_prose(std::string_view line) {
  return std::ranges::count(line, ' ') >= 3 && (line.ends_with(':') || line.ends_with('.')) &&
         line.find_first_of("(){}[]<>;=?") == std::string_view::npos && !line.starts_with("case ");
}

// Hides what would lead the grammar astray: directives, which can stand in the middle of anything, the attributes
// that it does not know, prose, and the "..." with which a tutorial leaves statements out.
std::string plain(std::string_view source) {
  std::string text(source);
  const auto hide = [&](size_t first, size_t end) {
    std::replace_if(&text[first], &text[end], [](char letter) { return letter != '\n'; }, ' ');
  };
  for (const TextRun& run : runs_of(source)) {
    if (run.kind == TextRun::Kind::comment || run.kind == TextRun::Kind::directive) hide(run.first, run.end);
  }
  const std::string code = only_code(source);
  for (const std::string_view attribute : {"__align__(", "__block_size__(", "__cluster_dims__(", "__maxnreg__("}) {
    for (size_t at = code.find(attribute); at < code.size(); at = code.find(attribute, at)) {
      const size_t end = std::min(closing_bracket(code, at + attribute.size() - 1), code.size() - 1) + 1;
      hide(std::exchange(at, end), end);
    }
  }
  for (const std::string_view line : split(code, '\n')) {
    const size_t first = line.data() - code.data();
    if (is_prose(trimmed(line))) hide(first, first + line.size());
  }
  for (size_t at = code.find("..."); at < code.size(); at = code.find("...", at + 3)) {
    const std::string_view before = trimmed(std::string_view(text).substr(0, at));
    if (before.empty() || before.ends_with(';') || before.ends_with('{') || before.ends_with('}')) hide(at, at + 3);
  }
  return text;
}

// Null if it takes too long. Some nonsense costs the parser the square of its length, which no count of steps shows.
TSTree* tree_of(std::string_view text) {
  using Clock = std::chrono::steady_clock;
  Clock::time_point deadline = Clock::now() + std::chrono::seconds(3);
  const std::unique_ptr<TSParser, decltype(&ts_parser_delete)> parser(ts_parser_new(), ts_parser_delete);
  ts_parser_set_language(parser.get(), tree_sitter_cuda());
  const auto read = [](void* whole, uint32_t at, TSPoint /*place*/, uint32_t* count) {
    const std::string_view all = *static_cast<std::string_view*>(whole);
    *count = all.size() - std::min<size_t>(at, all.size());
    return all.data() + all.size() - *count;
  };
  const auto is_late = [](TSParseState* state) {
    return Clock::now() > *static_cast<Clock::time_point*>(state->payload);
  };
  return ts_parser_parse_with_options(parser.get(), nullptr, {&text, read, TSInputEncodingUTF8}, {&deadline, is_late});
}

struct Cursor : TSTreeCursor {
  explicit Cursor(TSNode node) : TSTreeCursor(ts_tree_cursor_new(node)) {}
  Cursor(const Cursor&) = delete;
  Cursor& operator=(const Cursor&) = delete;
  ~Cursor() { ts_tree_cursor_delete(this); }
};

}  // namespace

Syntax::Syntax(std::string_view text)
    : text_(std::make_shared<std::string>(plain(text))), tree_(tree_of(*text_), ts_tree_delete) {}

bool Node::is(Kinds kinds) const { return std::ranges::count(kinds, kind()) > 0; }

template <typename Test>
std::vector<Node> Node::children_if(Test wanted) const {
  std::vector<Node> found;
  if (!*this) return found;
  Cursor at(node_);
  for (bool more = ts_tree_cursor_goto_first_child(&at); more; more = ts_tree_cursor_goto_next_sibling(&at)) {
    const TSNode child = ts_tree_cursor_current_node(&at);
    if (wanted(child, ts_tree_cursor_current_field_name(&at))) found.push_back({child, whole_});
  }
  return found;
}

Node Node::field(std::string_view name) const {
  return *this ? Node(ts_node_child_by_field_name(node_, name.data(), name.size()), whole_) : Node();
}

std::vector<Node> Node::fields(std::string_view name) const {
  return children_if([&](TSNode /*child*/, const char* field) { return field != nullptr && field == name; });
}

std::vector<Node> Node::parts() const {
  return children_if([](TSNode child, const char* /*field*/) { return ts_node_is_named(child); });
}

std::vector<Node> Node::children() const {
  return children_if([](TSNode /*child*/, const char* /*field*/) { return true; });
}

Node Node::part(size_t index) const { return *this ? Node(ts_node_named_child(node_, index), whole_) : Node(); }

std::vector<Node> Node::all(Kinds kinds) const {
  std::vector<Node> found;
  if (!*this) return found;
  for (Cursor at(node_);;) {
    if (const Node node(ts_tree_cursor_current_node(&at), whole_); node.is(kinds)) found.push_back(node);
    if (ts_tree_cursor_goto_first_child(&at)) continue;
    while (!ts_tree_cursor_goto_next_sibling(&at)) {
      if (!ts_tree_cursor_goto_parent(&at)) return found;
    }
  }
}

}  // namespace warploom::source
