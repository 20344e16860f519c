#include "app/course/handout.h"

#include <algorithm>
#include <array>

#include "app/course/html.h"
#include "app/run/figures.h"
#include "sim/core/text.h"

namespace warploom::app {
namespace {

constexpr size_t kMostPrintedBytes = 4000;

struct Row {
  const char* figure;
  MessageId label;
};

constexpr auto kRows = std::to_array<Row>({
    {"cycles", "handout.cycles"_id},
    {"registers_per_thread", "handout.registers_per_thread"_id},
    {"blocks_per_sm", "handout.blocks_per_sm"_id},
    {"warp_instructions", "handout.warp_instructions"_id},
    {"divergent_branches", "handout.divergent_branches"_id},
    {"global_load_sectors", "handout.global_load_sectors"_id},
    {"global_store_sectors", "handout.global_store_sectors"_id},
    {"shared_bank_conflicts", "handout.shared_bank_conflicts"_id},
    {"tile_loads", "handout.tile_loads"_id},
    {"tile_stores", "handout.tile_stores"_id},
});

std::string base64(std::string_view bytes) {
  constexpr std::string_view kDigits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string text;
  for (size_t at = 0; at < bytes.size(); at += 3) {
    const std::string_view group = bytes.substr(at, 3);
    uint32_t bits = 0;
    for (size_t i = 0; i < 3; ++i) bits = bits << 8 | (i < group.size() ? uint8_t(group[i]) : 0);
    for (size_t i = 0; i < 4; ++i) text += i <= group.size() ? kDigits[bits >> (18 - 6 * i) & 63] : '=';
  }
  return text;
}

// With a tabindex, a tap gives it the focus, and the style sheet then shows it at full size.
std::string image(std::string_view png, std::string_view description) {
  if (png.empty()) return "";
  return fmt::format("<figure><img tabindex=0 alt=\"{}\" src=\"data:image/png;base64,{}\"></figure>\n", description,
                     base64(png));
}

std::string listing(const std::string& name, std::string_view text, int marked, bool is_whole) {
  if (text.ends_with('\n')) text.remove_suffix(1);
  std::string lines;
  int number = 0;
  for (const std::string_view line : split(text, '\n')) {
    if (++number != marked && !is_whole) continue;
    lines += fmt::format("<{0} data-line={1}>{2}\n</{0}>", number == marked ? "mark" : "span", number, escaped(line));
  }
  return lines.empty() ? "" : fmt::format("<div class=source><h4>{}</h4><pre>{}</pre></div>\n", escaped(name), lines);
}

}  // namespace

Handout::Handout(const Words& title, const Words& summary, Language language) : title_(title), language_(language) {
  body_ = fmt::format("<h1>{}</h1>\n<p class=summary>{}</p>\n", say(title), from_markdown(summary.in(language)));
}

std::string Handout::say(const Words& words) const { return escaped(words.in(language_)); }

std::string Handout::say(const Message& message) const { return escaped(message.in(catalogue_of(language_))); }

void Handout::add_heading(const Words& heading) { body_ += fmt::format("<h2>{}</h2>\n", say(heading)); }

std::string Handout::sources(const Run& run, int line, int tile_line) {
  const Scenario& scenario = *run.scenario;
  const std::string& main = scenario.main.at(run.settings).source;
  std::vector<std::pair<std::string, int>> files{{main, run.twin ? line : std::max(line, tile_line)}};
  if (run.twin && (tile_line > 0 || steps_ == 0)) files.emplace_back(scenario.tile->at(run.settings).source, tile_line);
  std::string html;
  std::vector<std::string> texts;
  for (const auto& [name, marked] : files) {
    const std::string& text = texts.emplace_back(scenario.files.at(name));
    html += listing(name, text, marked, std::ranges::count(last_listed_, text) == 0);
  }
  last_listed_ = texts;
  return html;
}

std::string Handout::figures(const Run& run) const {
  const Settings known = figures_of(run);
  const auto cell = [&](const std::string& name) { return known.contains(name) ? to_words(known.at(name).real) : "–"; };
  const Side* measured = run.main.measured.get();
  std::string html =
      fmt::format("<table><caption>{}</caption>\n<tr><td><th>{}<small>{}</small>", escaped(describe_settings(run)),
                  say("views.simulated_title"_id), escaped(run.gpu.name));
  if (measured != nullptr)
    html += fmt::format("<th>{}<small>{}<br>{}</small>", say("views.measured_title"_id),
                        escaped(measured->trace.device), escaped(measured->date));
  for (const Row& row : kRows) {
    if (!known.contains(row.figure) || known.at(row.figure).real == 0) continue;
    const bool is_as_probed = measured != nullptr && known.contains(as_probed(row.figure));
    html += fmt::format("\n<tr><th>{}<td>{}", say(row.label), cell(is_as_probed ? as_probed(row.figure) : row.figure));
    if (measured != nullptr) html += "<td>" + cell(fmt::format("measured.{}", row.figure));
  }
  return html + "</table>\n";
}

std::string Handout::findings(const Run& run) const {
  std::string html;
  for (const Finding& finding : run.findings()) {
    html += fmt::format("<p class=\"finding {}\">{}:{}: {}</p>\n", name_of(finding.severity), escaped(finding.file),
                        finding.line, say(finding.message));
  }
  const std::string& printed = run.main.simulated->trace.printed;
  if (printed.empty()) return html;
  return html + fmt::format("<pre class=printed>{}{}</pre>\n", escaped(printed.substr(0, kMostPrintedBytes)),
                            printed.size() > kMostPrintedBytes ? "…" : "");
}

// A check box hides the answer to a question. Unlike <details>, the style sheet can open it for printing.
void Handout::add_step(const TourStep& step, const Run& run, const Quoted& quoted, std::string_view picture) {
  const auto tell = [&](const Words& words) { return from_markdown(fill_in(words.in(language_), run, quoted)); };
  ++steps_;
  const std::string heading = say(Message("handout.step"_id, {{"step", steps_}}));
  const std::string code = sources(run, step.line, step.tile_line);
  const std::string seen = fmt::format("<p>{}</p>\n{}", tell(step.words), image(picture, heading));
  body_ += fmt::format("<section>\n<h3>{}</h3>\n", heading);
  if (!step.prediction) {
    body_ += fmt::format("{}<div class=pair>{}{}</div>{}</section>\n", seen, code, figures(run), findings(run));
    return;
  }
  std::string choices;
  for (const Words& choice : step.prediction->choices) choices += fmt::format("<li>{}", tell(choice));
  const std::optional<size_t> right = step.prediction->right;
  body_ += fmt::format(
      "<div class=pair><div class=question><p>{0}</p><ol type=A>{1}</ol></div>{2}</div>\n"
      "<input type=checkbox id=answer{3}><label for=answer{3}>{4}</label>\n"
      "<div class=answer><p class=right>{5}</p>{6}{7}{8}</div></section>\n",
      tell(step.prediction->question), choices, code, steps_, say("guide.show_answer"_id),
      right ? fmt::format("{} {}", say(Message("handout.right"_id, {{"letter", letter_of_choice(*right)}})),
                          tell(step.prediction->choices[*right]))
            : "",
      seen, figures(run), findings(run));
}

void Handout::add_run(const Run& run, std::span<const std::string> pictures) {
  body_ += fmt::format("<div class=pair>{}{}</div>{}", sources(run, 0, 0), figures(run), findings(run));
  for (const std::string& picture : pictures) body_ += image(picture, say(title_));
}

std::string Handout::page() const {
  return web_page(say(title_), fmt::format("{}<footer>{}</footer>\n", body_, say("handout.footer"_id)), language_);
}

}  // namespace warploom::app
