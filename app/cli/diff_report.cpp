#include "app/cli/diff_report.h"

#include "app/run/sentences.h"
#include "app/terminal/wrapping.h"

namespace warploom::app {
namespace {

constexpr size_t kMostChangedLines = 8;

class DiffReport {
 public:
  DiffReport(const Changes& changes, const std::vector<JudgedLimit>& limits, Language language) : language_(language) {
    text_ += wrapped("", say(changes.verdict), 0);
    add_list("changes.setup_title"_id, changes.setup);
    add_list("changes.reasons_title"_id, changes.reasons);
    add_lines(changes.lines);
    add_figures(changes);
    add_list("changes.outputs_title"_id,
             changes.outputs.empty() ? std::vector<Message>{"changes.same_outputs"_id} : changes.outputs);
    add_findings("changes.new_findings"_id, changes.new_findings);
    add_findings("changes.gone_findings"_id, changes.gone_findings);
    if (changes.ends_with_error && !has_error(changes.new_findings)) add_heading("changes.old_error"_id);
    if (!limits.empty()) add_heading("changes.limits_title"_id);
    for (const JudgedLimit& it : limits)
      add_item({it.holds ? "changes.holds"_id : "changes.fails"_id, {{"words", it.words}}});
  }

  const std::string& text() const { return text_; }

 private:
  std::string say(const Message& message) const { return message.in(catalogue_of(language_)); }
  void add_heading(const Message& heading) { text_ += '\n' + say(heading) + '\n'; }
  void add_item(const Message& words, size_t indent = 2) {
    text_ += wrapped(std::string(indent, ' '), say(words), indent + 2);
  }

  void add_list(MessageId heading, const std::vector<Message>& items) {
    if (!items.empty()) add_heading(heading);
    for (const Message& item : items) add_item(item);
  }

  void add_source(const char* mark, const LineFigures& line) {
    text_ += fmt::format("  {} {}:{}  {:.72}\n", mark, line.file, line.line, line.text);
  }

  void add_lines(const std::vector<LineChange>& lines) {
    if (!lines.empty()) add_heading("changes.lines_title"_id);
    for (const LineChange& it : std::span(lines).first(std::min(lines.size(), kMostChangedLines))) {
      const bool is_kept = it.before && it.after && it.before->text == it.after->text;
      if (it.before && !is_kept) add_source("-", *it.before);
      if (it.after) add_source(is_kept ? " " : "+", *it.after);
      std::vector<Message> parts = it.reasons;
      if (it.cycles_before + it.cycles_after > 0) {
        parts.insert(parts.begin(),
                     {"changes.line_cycles"_id,
                      {{"before", std::llround(it.cycles_before)}, {"after", std::llround(it.cycles_after)}}});
      }
      if (!parts.empty()) text_ += wrapped(std::string(8, ' '), say(joined("text.clauses"_id, parts)), 8);
    }
    if (lines.size() > kMostChangedLines)
      add_item({"changes.more_lines"_id, {{"count", lines.size() - kMostChangedLines}}});
  }

  // By the names that limits use.
  void add_figures(const Changes& changes) {
    std::string rows;
    for (const auto& [name, after] : changes.after) {
      const auto before = changes.before.find(name);
      if (before == changes.before.end() || before->second == after || name.find("probed_cycles") != std::string::npos)
        continue;
      const double old = before->second.real;
      rows += fmt::format("  {:38} {:>14} {:>14} {:>9}\n", name, three_digits(old), three_digits(after.real),
                          old == 0 ? "" : fmt::format("{:+.1f}%", 100 * (after.real / old - 1)));
    }
    text_ += rows.empty() ? '\n' + say("changes.same_figures"_id) + '\n'
                          : fmt::format("\n{:40} {:>14} {:>14}\n{}", say("changes.figures_title"_id), "A", "B", rows);
  }

  void add_findings(MessageId heading, const std::vector<Finding>& findings) {
    if (!findings.empty()) add_heading(heading);
    for (const Finding& it : findings) {
      add_item({"text.at_line"_id, {{"file", it.file}, {"line", it.line}, {"problem", describe_kind(it)}}});
      text_ += wrapped("    ", say(it.message), 4);
    }
  }

  Language language_;
  std::string text_;
};

}  // namespace

std::string report_on(const Changes& changes, const std::vector<JudgedLimit>& limits, Language language) {
  return DiffReport(changes, limits, language).text();
}

}  // namespace warploom::app
