#include "app/marking/results.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>

#include "app/course/html.h"
#include "app/files/exports.h"
#include "sim/core/source_text.h"
#include "sim/core/text.h"

namespace warploom::app {
namespace {

constexpr size_t kLongestCell = 8000;  // in characters; Excel takes 32,767
constexpr size_t kLongestFileName = 50;

std::string on_one_line(std::string text) {
  std::ranges::replace(text, '\n', ' ');
  return text;
}

// All that there is to tell a student, a sentence or two at a time.
std::vector<std::string> remarks_on(const Marked& it, Language language) {
  const Catalogue& words = catalogue_of(language);
  std::vector<std::string> remarks;
  if (!it.mark.fault.empty()) remarks.push_back(Message("marks.unmarked"_id, {{"problem", it.mark.fault}}).in(words));
  for (const Verdict& failure : it.mark.failures) remarks.push_back(failure.reason.in(words));
  if (!it.submission.note.empty()) remarks.push_back(it.submission.note.in(words));
  return remarks;
}

std::string one_to_a_line(const std::vector<std::string>& remarks) { return fmt::to_string(fmt::join(remarks, "\n")); }

std::string rubric_table(const Mark& mark, Language language) {
  const auto row = [](const std::string& name, double earned, double possible, const char* cell) {
    return fmt::format("<tr><{0}>{1}<{0}>{2:g} / {3:g}\n", cell, escaped(name), earned, possible);
  };
  std::string html = "<table class=rubric>\n";
  for (const Mark::Score& it : mark.scores)
    html += row(it.name.in(language), it.is_earned ? it.points : 0, it.points, "td");
  const Points points = points_of(mark);
  if (mark.scores.size() > 1)
    html += row(Message("marks.total"_id).in(catalogue_of(language)), points.earned, points.possible, "th");
  return html + "</table>\n";
}

std::string marked_source(const Marked& it) {
  const auto source = it.submission.files.find(it.submission.source);
  if (source == it.submission.files.end()) return "";
  std::string lines;
  int number = 0;
  for (const std::string_view line : split(source->second, '\n')) {
    const bool is_blamed = std::ranges::count(it.mark.failures, ++number, &Verdict::line) > 0;
    lines += fmt::format("<{0} data-line={1}>{2}\n</{0}>", is_blamed ? "mark" : "span", number, escaped(line));
  }
  return fmt::format("<div class=source><h4>{}</h4><pre>{}</pre></div>\n", escaped(source->first), lines);
}

}  // namespace

Points points_of(const Mark& mark) {
  Points points;
  for (const Mark::Score& score : mark.scores) {
    points.earned += score.is_earned ? score.points : 0;
    points.possible += score.points;
  }
  return points;
}

std::string results_csv(const std::vector<Marked>& all) {
  std::string csv = "file,result,reason,kind,line\n";
  for (const auto& [submission, mark] : all) {
    const Verdict first = mark.first();
    csv += fmt::format("{},{},{},{},{}\n", csv_text(submission.file), mark.result(),
                       csv_text(on_one_line(first.reason.english())), first.kind,
                       first.line > 0 ? std::to_string(first.line) : "");
  }
  return csv;
}

// Without the byte-order mark, Excel reads UTF-8 as its machine's own encoding.
std::string gradebook_csv(const std::vector<Marked>& all, const Rules& rules, Language language) {
  std::string csv = "\ufeffstudent,id,result,points,out_of";
  for (const RubricItem& item : rules.rubric) csv += "," + csv_text(item.name.in(language));
  csv += ",file,feedback\r\n";
  for (const Marked& it : all) {
    const Points points = points_of(it.mark);
    csv += fmt::format("{},{},{},", csv_text(it.submission.student), csv_text(it.submission.id), it.mark.result());
    csv += it.mark.fault.empty() ? fmt::format("{:g},{:g}", points.earned, points.possible)
                                 : std::string(rules.rubric.size() + 1, ',');
    for (const Mark::Score& score : it.mark.scores) csv += fmt::format(",{:g}", score.is_earned ? score.points : 0);
    const std::string feedback =
        fmt::format("{:.{}}", on_one_line(one_to_a_line(remarks_on(it, language))), kLongestCell);
    csv += fmt::format(",{},{}\r\n", csv_text(it.submission.file), csv_text(printable(feedback)));
  }
  return csv;
}

// With no score at all, Gradescope takes it that the autograder failed, and gives no mark.
std::string gradescope_json(const Marked& marked, Language language) {
  nlohmann::ordered_json results;
  if (marked.mark.fault.empty()) results["score"] = points_of(marked.mark).earned;
  results["output"] = one_to_a_line(remarks_on(marked, language));
  results["output_format"] = "text";
  for (const Mark::Score& it : marked.mark.scores) {
    results["tests"].push_back({{"name", it.name.in(language)},
                                {"score", it.is_earned ? it.points : 0},
                                {"max_score", it.points},
                                {"status", it.is_earned ? "passed" : "failed"}});
  }
  return results.dump(1, ' ', false, nlohmann::json::error_handler_t::replace) + '\n';
}

std::string feedback_page(const Marked& marked, const Words& title, Language language) {
  const Mark& mark = marked.mark;
  const Message result = !mark.fault.empty() ? "marks.not_marked"_id
                         : mark.passes()     ? "marks.passes"_id
                                             : "marks.fails"_id;
  const std::string heading = escaped(title.in(language));
  std::string body =
      fmt::format("<h1>{}</h1>\n<p class=summary>{}</p>\n", heading,
                  escaped(result.with({"student", marked.submission.student}).in(catalogue_of(language))));
  if (mark.fault.empty()) body += rubric_table(mark, language);
  const std::vector<std::string> remarks = remarks_on(marked, language);
  for (size_t i = 0; i < remarks.size(); ++i)
    body += fmt::format("<p class=\"finding {}\">{}</p>\n", i < mark.failures.size() ? "error" : "note",
                        escaped(remarks[i]));
  return web_page(heading, body + marked_source(marked), language);
}

std::vector<std::string> feedback_names(const std::vector<Marked>& all) {
  std::vector<std::string> names;
  std::set<std::string> taken;
  for (const Marked& it : all) {
    const Submission& who = it.submission;
    std::string stem =
        fmt::format("{:.{}}", who.student, kLongestFileName) + (who.id.empty() ? "" : fmt::format("_{:.20}", who.id));
    std::ranges::replace_if(stem, [](char c) { return uint8_t(c) < 0x80 && !is_name_letter(c) && c != '-'; }, '_');
    std::string name = stem;
    for (int copy = 2; !taken.insert(lower_case(name)).second; ++copy) name = fmt::format("{}_{}", stem, copy);
    names.push_back(name + ".html");
  }
  return names;
}

}  // namespace warploom::app
