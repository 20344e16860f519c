#include "app/guess/fragment.h"

#include <algorithm>
#include <set>

#include "app/guess/signature.h"
#include "sim/core/error.h"
#include "sim/core/source_text.h"
#include "sim/core/text.h"

namespace warploom::app {
namespace {

constexpr std::string_view kHead = "__global__ void pasted(";

bool is_one_of(std::string_view word, std::string_view words) {
  return std::ranges::count(split(words, ' '), word) > 0;
}

bool has_word(std::string_view code, std::string_view words) {
  return std::ranges::any_of(tokens_of(code), [&](std::string_view token) { return is_one_of(token, words); });
}

bool is_type(std::string_view word) {
  return element_named(word) || declared_by(std::string(word) + " x").width > 1 || word.ends_with("_t") ||
         is_one_of(word, "auto bool const long short signed unsigned void volatile");
}

bool is_known(std::string_view word) {
  return is_type(word) || word.starts_with("__") || word.starts_with("CUDART_") || word.ends_with("_MAX") ||
         word.ends_with("_MIN") ||
         is_one_of(word,
                   "threadIdx blockIdx blockDim gridDim warpSize break case constexpr continue default do else extern "
                   "false for if "
                   "nullptr return static static_cast reinterpret_cast struct switch true using while INFINITY NAN "
                   "NULL M_PI");
}

bool is_macro_name(std::string_view name) {
  return std::ranges::none_of(name, [](char c) { return c >= 'a' && c <= 'z'; });
}

struct Undeclared {
  std::string name;
  bool is_indexed = false;
  bool is_an_index = false;  // its buffer's elements index another
};

// In the order of their first use.
std::vector<Undeclared> undeclared_in(std::string_view text) {
  std::set<std::string_view> declared;
  for (const TextRun& run : runs_of(text)) {
    const std::vector<std::string_view> tokens = tokens_of(text.substr(run.first, run.end - run.first));
    if (run.kind == TextRun::Kind::directive && tokens.size() > 2) declared.insert(tokens[2]);
  }
  const std::string code = "; ; " + only_code(text) + " ;";
  const std::vector<std::string_view> tokens = tokens_of(code);
  std::vector<Undeclared> found;
  int depth = 0;
  int declaring = -1;  // the depth at which a comma starts another name
  for (size_t i = 2; i + 1 < tokens.size(); ++i) {
    const std::string_view word = tokens[i];
    const std::string_view before = tokens[i - 1];
    depth += is_one_of(word, "( [ {") - is_one_of(word, ") ] }");
    if (word == ";" || depth < declaring) declaring = -1;
    if (!is_name(word) || is_known(word) || before == "." || (before == ">" && tokens[i - 2] == "-") ||
        (before == ":" && tokens[i - 2] == ":"))
      continue;
    const std::string_view type = is_one_of(before, "* &") && is_type(tokens[i - 2]) ? tokens[i - 2] : before;
    if ((is_name(type) && !is_one_of(type, "case do else return")) || (before == "," && depth == declaring)) {
      declared.insert(word);
      declaring = depth;
    }
    const bool is_a_scope = tokens[i + 1] == ":" && tokens[i + 2] == ":";
    if (declared.contains(word) || is_a_scope || tokens[i + 1] == "(" || is_name(tokens[i + 1])) continue;
    auto it = std::ranges::find(found, word, &Undeclared::name);
    if (it == found.end()) it = found.insert(it, {std::string(word)});
    it->is_indexed |= tokens[i + 1] == "[" || (before == "*" && is_one_of(tokens[i - 2], "; { } = ("));
    it->is_an_index |= before == "[" && tokens[i + 1] == "[";
  }
  return found;
}

// Turns the outermost statements and functions that `is_hosts` accepts into comments.
template <typename Test>
std::string commented_out(std::string_view text, Test is_hosts) {
  const std::string code = only_code(text);
  std::string result;
  size_t copied = 0;
  for (size_t start = code.find_first_not_of(" \t\n;}"); start != std::string_view::npos;) {
    size_t end = std::min(code.find_first_of("{;", start), code.size() - 1);
    const std::string_view head = std::string_view(code).substr(start, end - start);
    if (code[end] == '{') end = std::min(closing_bracket(code, end), code.size() - 1);
    if (is_hosts(head)) {
      result.append(text, copied, start - copied) += "// ";
      for (const char letter : text.substr(start, end + 1 - start))
        result += letter == '\n' ? "\n// " : std::string{letter};
      copied = end + 1;
      if (code.find_first_not_of(" \t;", copied) < code.find('\n', copied)) result += '\n';
    }
    start = code.find_first_not_of(" \t\n;}", end + 1);
  }
  return result.append(text, copied);
}

std::string wrapped(std::string_view text, const std::string& file) {
  const std::string body = commented_out(text, [](std::string_view head) {
    return head.starts_with("dim3") || head.starts_with("cuda") || head.find("<<<") != std::string_view::npos;
  });
  std::string includes;
  std::string statements;
  for (const std::string_view line : split(body, '\n'))
    (trimmed(line).starts_with("#include") ? includes : statements += "  ") += std::string(line) + '\n';
  if (trimmed(only_code(statements)).empty()) refuse("there is no kernel code on the clipboard to make {} from", file);

  Draft draft;
  for (const Undeclared& it : undeclared_in(statements)) {
    if (!it.is_indexed && is_one_of(it.name, "i idx index id tid gid")) {
      statements.insert(0, fmt::format("  int {} = blockIdx.x * blockDim.x + threadIdx.x;\n", it.name));
    } else if (it.is_indexed || !is_macro_name(it.name)) {
      const bool is_real = it.is_indexed ? !it.is_an_index : is_one_of(it.name, "a alpha b beta factor scale");
      draft.arguments.push_back({it.name, is_real ? Element::f32 : Element::i32, it.is_indexed});
    }
  }
  return with_parameters(fmt::format("{}{}) {{\n{}}}\n", includes, kHead, statements), draft);
}

}  // namespace

Fragment complete_fragment(const std::string& file, std::string_view text) {
  Fragment fragment{.is_wrapped = signatures_in(file, text).empty()};
  fragment.source = fragment.is_wrapped ? wrapped(text, file) : commented_out(text, [](std::string_view head) {
    const bool is_constant =
        has_word(head, "const constexpr") && head.find('=') < head.find('(') && !has_word(head, "dim3");
    return !is_constant &&
           !has_word(
               head,
               "__global__ __device__ __constant__ __tile__ __tile_global__ enum namespace struct class typedef using");
  });
  fragment.draft = guess_launch(file, fragment.source, "", text);

  // Sizes such as TILE must be known when the kernel is compiled.
  std::vector<Draft::Constant>& constants = fragment.draft.constants;
  for (const Undeclared& it : undeclared_in(fragment.source)) {
    if (it.is_indexed || !is_macro_name(it.name)) continue;
    auto known = std::ranges::find(constants, it.name, &Draft::Constant::name);
    if (known == constants.end()) known = constants.insert(known, {it.name, "32", "min = 1, max = 1024, log = true"});
    known->is_macro = true;
  }
  return fragment;
}

std::string with_parameters(const std::string& source, const Draft& draft) {
  constexpr std::array kTypes{"signed char", "unsigned char",      "short",  "unsigned short", "int",   "unsigned int",
                              "long long",   "unsigned long long", "__half", "__nv_bfloat16",  "float", "double"};
  const size_t head = source.find(kHead);
  if (head == std::string_view::npos) return source;
  std::vector<std::string> parameters;
  parameters.reserve(draft.arguments.size());
  for (const Draft::Argument& it : draft.arguments)
    parameters.push_back(fmt::format("{}{} {}", kTypes[int(it.element)], it.is_buffer ? "*" : "", it.name));
  const size_t start = head + kHead.size();
  return std::string(source).replace(start, source.find(')', start) - start, listed(parameters));
}

}  // namespace warploom::app
