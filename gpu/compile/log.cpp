#include "gpu/compile/log.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <optional>

#include "sim/core/text.h"
#include "sim/ptx/module.h"

namespace warploom::gpu {
namespace {

struct Numbered {
  std::string_view before;
  int number = 0;
  std::string_view after;
};

// Cuts a line at the first number that has `opening` just before it and `closing` just after.
std::optional<Numbered> cut_at_number(std::string_view line, std::string_view opening, std::string_view closing) {
  for (size_t at = line.find(opening); at != std::string_view::npos; at = line.find(opening, at + 1)) {
    int number = 0;
    const auto [end, error] = std::from_chars(line.data() + at + opening.size(), line.data() + line.size(), number);
    const std::string_view rest = line.substr(end - line.data());
    if (error == std::errc() && rest.starts_with(closing))
      return Numbered{line.substr(0, at), number, rest.substr(closing.size())};
  }
  return std::nullopt;
}

// The lines that follow a complaint, and quote the source, are indented.
std::optional<Numbered> complaint_in(std::string_view line) {
  return line.starts_with(' ') ? std::nullopt : cut_at_number(line, "(", "): ");
}

// Such as "error: ...", "error #20: ..." or "catastrophic error: ...".
bool is_error(std::string_view words) {
  return words.substr(0, words.find(':')).find("error") != std::string_view::npos;
}

bool is_toolkits(std::string_view file) { return file.starts_with(ptx::kToolkitFolder); }

}  // namespace

void replace_all(std::string& text, std::string_view from, std::string_view to) {
  for (size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size()))
    text.replace(at, from.size(), to);
}

std::string portable_log(std::string log) {
  replace_all(log, ptx::kToolkitMount, ptx::kToolkitFolder);
  return log;
}

std::string with_usual_places(std::string_view log) {
  std::string text;
  for (const std::string_view line : split(trimmed(log), '\n')) {
    const std::optional<Numbered> it = complaint_in(line);
    text += it ? fmt::format("{}:{}: {}", it->before, it->number, it->after) : line;
    text += '\n';
  }
  return std::string(trimmed(text));
}

std::vector<Remark> nvrtc_errors(std::string_view log) {
  std::vector<Remark> errors;
  bool lacks_users_line = false;
  for (const std::string_view line : split(log, '\n')) {
    if (const auto it = complaint_in(line)) {
      lacks_users_line = is_error(it->after) && is_toolkits(it->before);
      if (is_error(it->after)) errors.emplace_back(std::string(it->before), it->number, Message::as_is(it->after));
    } else if (const auto cause = cut_at_number(line, " at line ", " of ");
               cause && lacks_users_line && !is_toolkits(cause->after)) {
      errors.back().file = cause->after;
      errors.back().line = cause->number;
      lacks_users_line = false;
    }
  }
  return errors;
}

// It writes "ptxas input, line 31; error   : ...", or "fatal" for a mistake of syntax.
std::vector<Remark> ptxas_errors(std::string_view log, const std::string& file) {
  std::vector<Remark> errors;
  for (const std::string_view line : split(log, '\n')) {
    const auto it = line.starts_with("ptxas") ? cut_at_number(line, ", line ", "; ") : std::nullopt;
    const size_t colon = it ? it->after.find(':') : std::string_view::npos;
    if (colon == std::string_view::npos || !(it->after.starts_with("error") || it->after.starts_with("fatal")))
      continue;
    const std::string words = fmt::format("{}{}", trimmed(it->after.substr(0, colon)), it->after.substr(colon));
    errors.emplace_back(file, it->number, Message::as_is(words));
  }
  return errors;
}

std::vector<Remark> ptxas_errors_in_source(std::string_view log, std::string_view ptx) try {
  // A bad line may not parse, so a harmless instruction takes its place and is asked where it came from.
  const std::vector<Remark> errors = ptxas_errors(log, "");
  std::vector<std::string_view> lines = split(ptx, '\n');
  for (const Remark& error : errors) {
    if (error.line >= 1 && size_t(error.line) <= lines.size()) lines[error.line - 1] = "trap;";
  }
  if (errors.empty()) return {};
  const ptx::Module module = ptx::parse(fmt::to_string(fmt::join(lines, "\n")), "");
  std::vector<Remark> traced;
  for (const Remark& error : errors) {
    const auto it = std::ranges::find(module.instructions, error.line, &ptx::Instruction::ptx_line);
    if (it != module.instructions.end() && it->source.file != 0)
      traced.emplace_back(module.files.at(it->source.file), it->source.line, error.message);
  }
  return traced;
} catch (const InputError&) {
  return {};
}

}  // namespace warploom::gpu
