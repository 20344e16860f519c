#include "gpu/compile/host_code.h"

#include <algorithm>
#include <span>
#include <utility>

#include "sim/core/source_text.h"
#include "sim/core/text.h"

namespace warploom::gpu {
namespace {

using WordSet = std::set<std::string, std::less<>>;
constexpr size_t kNowhere = std::string_view::npos;
constexpr int kDeepestClass = 32;

std::vector<std::string_view> words_in(std::string_view code) {
  std::vector<std::string_view> words;
  for (const auto* at = code.begin(); (at = std::find_if(at, code.end(), is_name_letter)) != code.end();)
    at = words.emplace_back(at, std::find_if_not(at, code.end(), is_name_letter)).end();
  return words;
}

bool has_any(std::string_view code, const WordSet& wanted) {
  return std::ranges::any_of(words_in(code), [&](std::string_view word) { return wanted.contains(word); });
}

// Where two branches of an #if open the same brace, it must count once. What #if 0 holds need not even be code.
std::string code_with_paired_braces(std::string_view source) {
  struct Branch {
    size_t first;
    bool is_spare;
  };
  std::string code = only_code(source);
  std::vector<Branch> open;
  for (const TextRun& run : runs_of(source)) {
    if (run.kind != TextRun::Kind::directive) continue;
    const std::vector<std::string_view> words = words_in(source.substr(run.first, run.end - run.first));
    if (words.empty()) continue;
    if (words[0].starts_with("if")) open.push_back({run.end, words.size() > 1 && words[1] == "0"});
    if (open.empty() || (!words[0].starts_with("el") && words[0] != "endif")) continue;
    const Branch ended = open.back();
    const std::span text(&code[ended.first], &code[run.first]);
    if (ended.is_spare && std::ranges::count(text, '{') != std::ranges::count(text, '}')) std::ranges::fill(text, ' ');
    open.pop_back();
    if (words[0] != "endif") open.push_back({run.end, !ended.is_spare});
  }
  return code;
}

// One thing at the scope of a file or a namespace, or a member function.
struct Declaration {
  enum class Side : uint8_t { host, device, either };
  size_t first;
  size_t end;
  Side side;
};

// The code has no comments, literals or directives, so its brackets are enough to tell declarations apart.
class DeclarationFinder {
 public:
  DeclarationFinder(std::string_view source, const WordSet& device_words)
      : code_(code_with_paired_braces(source)), device_words_(device_words) {
    find_within(0, code_.size(), 0);
  }

  std::vector<Declaration> found;  // members come before their class

 private:
  using Side = Declaration::Side;

  std::string_view between(size_t first, size_t end) const {
    return std::string_view(code_).substr(first, end - first);
  }
  size_t past_brackets(size_t open) const { return std::min(closing_bracket(code_, open), code_.size() - 1) + 1; }

  // The first of these letters that is not inside round brackets.
  size_t next_of(std::string_view letters, size_t at, size_t end) const {
    while (at < end && letters.find(code_[at]) == kNowhere) at = code_[at] == '(' ? past_brackets(at) : at + 1;
    return std::min(at, end);
  }

  size_t next_start(size_t at) const {
    at = std::min(code_.find_first_not_of(" \t\n;}", at), code_.size());
    for (const std::string_view label : {"public:", "protected:", "private:"}) {
      if (between(at, code_.size()).starts_with(label)) at = code_.find_first_not_of(" \t\n", at + label.size());
      at = std::min(at, code_.size());
    }
    return at;
  }

  void find_within(size_t first, size_t end, int depth) {
    for (size_t at = next_start(first); at < end;) at = next_start(take(at, end, depth));
  }

  // Gives where the declaration ends.
  size_t take(size_t first, size_t limit, int depth) {
    const size_t open = next_of("{;", first, limit);
    const bool has_braces = open < limit && code_[open] == '{';
    const std::string_view whole_head = trimmed(between(first, open));
    if (has_braces && (has_any(whole_head, {"namespace"}) || whole_head == "extern")) return open + 1;

    const size_t angle = whole_head.starts_with("template") ? next_of("<", first, open) : open;
    const size_t start = angle < open ? std::min(past_brackets(angle), open) : first;
    const std::string_view head = trimmed(between(start, open));
    const bool has_value = next_of("=", start, open) < open && !has_any(head, {"operator"});
    const bool names_class = has_any(head.substr(0, head.find('(')), {"struct", "class", "union", "enum"});
    const bool is_class = has_braces && names_class && !has_value && !head.ends_with(')');
    const bool is_function = head.find('(') != kNowhere && !has_value && !is_class;
    const size_t end = !has_braces ? open + 1 : is_function ? past_body(open, limit) : past_semicolon(open, limit);

    if (is_class && depth < kDeepestClass && !has_any(head, {"enum"}))
      find_within(open + 1, past_brackets(open) - 1, depth + 1);
    const Side side = has_any(is_class ? between(first, end) : whole_head, device_words_) ? Side::device
                      : is_class ? Side::either
                                 : side_of_unmarked(head, is_function && has_braces);
    // A class keeps its data and its virtual functions, which decide its size.
    const bool is_method = is_function && (has_braces || head.ends_with(')') || head.ends_with("const")) &&
                           !has_any(head, {"virtual", "alignas", "__align__"}) && head.find("(*") == kNowhere;
    if (depth == 0 || is_method) found.push_back({first, std::min(end, limit), side});
    return std::min(end, limit);
  }

  // A constructor's members may be given in braces, before its body.
  size_t past_body(size_t open, size_t limit) const {
    size_t end = past_brackets(open);
    for (size_t next = code_.find_first_not_of(" \t\n", end);
         next < limit && (code_[next] == ',' || code_[next] == '{'); next = code_.find_first_not_of(" \t\n", end))
      end = past_brackets(std::min(next_of("{", next, limit), limit - 1));
    return end;
  }

  size_t past_semicolon(size_t at, size_t limit) const {
    while (at < limit && code_[at] == '{') at = next_of("{;", past_brackets(at), limit);
    return std::min(at + 1, limit);
  }

  static Side side_of_unmarked(std::string_view head, bool is_defined_function) {
    if (has_any(head, {"static_assert"})) return Side::either;
    const std::string_view start = head.substr(0, head.find_first_of("(="));
    if (has_any(start, {"constexpr", "consteval"})) return Side::either;
    if (is_defined_function) return Side::host;
    const WordSet shared{"const", "typedef", "using", "namespace", "struct", "class", "union", "enum", "concept"};
    return has_any(start, shared) ? Side::either : Side::host;
  }

  std::string code_;
  const WordSet& device_words_;
};

// The directives that define macros or choose code stay, since they reach beyond what is cut.
void blank(std::string& source, const Declaration& it) {
  const std::string text = source.substr(it.first, it.end - it.first);
  for (const TextRun& run : runs_of(text)) {
    const std::vector<std::string_view> words = words_in(std::string_view(text).substr(run.first, run.end - run.first));
    if (run.kind == TextRun::Kind::directive && !words.empty() && words[0] != "pragma" && words[0] != "include")
      continue;
    std::replace_if(&source[it.first + run.first], &source[it.first + run.end], [](char c) { return c != '\n'; }, ' ');
  }
}

// A functor for Thrust is marked for the device, but it is the host's call that uses it.
bool may_be_cut(const Declaration& it, std::string_view code, const Remark& error) {
  if (error.message.english().find("static assertion failed") != kNowhere) return false;
  return it.side != Declaration::Side::device || (has_any(code, {"thrust"}) && code.find("_global__") == kNowhere);
}

WordSet device_words_of(const std::vector<SourceFile>& files) {
  WordSet found{"__global__", "__device__", "__constant__", "__shared__", "__managed__", "__tile__", "__tile_global__"};
  for (size_t before = 0; std::exchange(before, found.size()) < found.size();) {
    for (const SourceFile& file : files) {
      for (const TextRun& run : runs_of(file.text)) {
        if (run.kind != TextRun::Kind::directive) continue;
        const std::string_view text = std::string_view(file.text).substr(run.first, run.end - run.first);
        const std::vector<std::string_view> words = words_in(text);
        if (words.size() > 2 && words[0] == "define" && has_any(text, found)) found.emplace(words[1]);
      }
    }
  }
  return found;
}

}  // namespace

DeviceCode::DeviceCode(std::vector<SourceFile> files)
    : files_(std::move(files)), device_words_(device_words_of(files_)) {
  for (SourceFile& file : files_) {
    const DeclarationFinder finder(file.text, device_words_);
    for (const Declaration& it : finder.found) {
      if (it.side == Declaration::Side::host) blank(file.text, it);
    }
  }
}

bool DeviceCode::cut_at(const std::vector<Remark>& errors) {
  const size_t before = cuts_.size();
  for (SourceFile& file : files_) {
    const DeclarationFinder finder(file.text, device_words_);
    std::vector<size_t> line_starts{0, 0};  // by line number
    for (const std::string_view line : split(file.text, '\n'))
      line_starts.push_back(line_starts.back() + line.size() + 1);
    for (const Remark& error : errors) {
      if (error.file != file.name || size_t(error.line) + 1 >= line_starts.size()) continue;
      const auto is_on_line = [&](const Declaration& it) {
        return it.first < line_starts[error.line + 1] && it.end > line_starts[error.line];
      };
      const auto it = std::ranges::find_if(finder.found, is_on_line);
      if (it == finder.found.end()) continue;
      const std::string text = only_code(file.text.substr(it->first, it->end - it->first));
      if (!may_be_cut(*it, text, error)) continue;
      if (!trimmed(text).empty()) cuts_.push_back({text, error});
      blank(file.text, *it);
    }
  }
  return cuts_.size() > before;
}

std::optional<Remark> DeviceCode::cause_of(const std::vector<Remark>& errors) const {
  const std::string words = errors.empty() ? "" : errors.front().message.english();
  const std::vector<std::string_view> parts = split(words, '"');
  if (parts.size() < 3 || !words.ends_with("is undefined")) return std::nullopt;
  const auto cut =
      std::ranges::find_if(cuts_, [&](const Cut& it) { return has_any(it.text, {std::string(parts[1])}); });
  return cut == cuts_.end() ? std::nullopt : std::optional(cut->error);
}

}  // namespace warploom::gpu
