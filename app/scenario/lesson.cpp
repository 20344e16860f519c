#include "app/scenario/lesson.h"

#include <algorithm>

#include "app/scenario/scenario.h"
#include "app/scenario/table.h"
#include "sim/core/source_text.h"
#include "sim/core/text.h"

namespace warploom::app {
namespace {

Words words_of(const Table& owner, const toml::node& node) {
  if (node.is_string()) return {node.as_string()->get()};
  Table table(node, owner.file());
  Words words{table.text("en").value_or(""), table.text("zh").value_or("")};
  table.refuse_other_keys();
  return words;
}

void read_changes(Table& table, const Scenario& scenario, Case& into) {
  for (const Parameter& parameter : scenario.parameters) {
    const toml::node* node = table.find(parameter.name);
    if (node == nullptr) continue;
    into.settings.erase(parameter.name);
    into.from_gpu.erase(parameter.name);
    if (node->is_string() && parameter.names.empty()) {
      into.from_gpu.emplace(parameter.name, table.expression_of(*node));
    } else {
      into.settings[parameter.name] = read_setting(table, parameter);
    }
  }
  table.refuse_other_keys();
}

Case read_case(Table& all, const std::string& name, const Scenario& scenario) {
  const std::vector<std::string> taken{"measured", "tile", "beneath", "gpu", "findings", "sum", "crc32", "program"};
  if (name.empty() || name[0] <= '9' || !std::ranges::all_of(name, is_name_letter) ||
      std::ranges::count(taken, name) > 0)
    all.fail(name, {"key.bad_case"_id, {{"names", listed(taken)}}});
  Table table = *all.table(name);
  Case read{name, read_words(table, "label"), table.text("model").value_or("")};
  read_changes(table, scenario, read);
  return read;
}

const Case& find_case(const Table& table, std::string_view key, const std::string& name, const Scenario& scenario) {
  const auto found = std::ranges::find(scenario.cases, name, &Case::name);
  if (found == scenario.cases.end()) table.fail(key, {"key.no_case"_id, {{"name", name}}});
  return *found;
}

std::optional<Prediction> read_prediction(Table& table) {
  Prediction prediction{read_words(table, "question")};
  for (const toml::node* choice : table.list("choices")) prediction.choices.push_back(words_of(table, *choice));
  const std::optional<int64_t> answer = table.integer("answer");
  if (prediction.question.empty() && (answer || !prediction.choices.empty()))
    table.fail("question", "key.no_question"_id);
  if (prediction.question.empty()) return std::nullopt;
  if (!answer && prediction.choices.empty()) return prediction;
  if (!answer || *answer < 1 || *answer > std::ssize(prediction.choices)) table.fail("answer", "key.bad_answer"_id);
  prediction.right = *answer - 1;
  return prediction;
}

Chart read_chart(Table table, const Scenario& scenario) {
  const std::optional<Expression> figure = table.expression("figure");
  if (!figure) table.fail("figure", "key.no_chart_figure"_id);
  Chart chart{read_words(table, "title"), *figure};
  if (chart.title.empty()) chart.title = {figure->text()};
  for (const toml::node* name : table.list("cases"))
    chart.cases.push_back(find_case(table, "cases", name->value_or<std::string>(""), scenario).name);
  if (chart.cases.empty()) table.fail("cases", "key.no_bars"_id);
  table.refuse_other_keys();
  return chart;
}

void read_view(Table& table, TourStep& step) {
  if (step.chart) step.view = ViewKind::chart;
  const std::optional<std::string> name = table.text("view");
  if (!name) return;
  step.view = view_named(*name).value_or(ViewKind::overview);
  if (!view_named(*name)) step.unknown_view = name;
}

TourStep read_step(Table& table, const Scenario& scenario) {
  TourStep step;
  if (const auto name = table.text("case")) static_cast<Case&>(step) = find_case(table, "case", *name, scenario);
  if (auto set = table.table("set")) read_changes(*set, scenario, step);
  step.model = table.text("model").value_or(step.model);
  step.words = read_words(table, "text");
  step.prediction = read_prediction(table);
  if (const auto chart = table.table("chart")) step.chart = read_chart(*chart, scenario);
  read_view(table, step);

  const auto place = [&](const char* key) {
    const int64_t value = table.integer(key).value_or(0);
    if (value < 0 || value > INT32_MAX)
      table.fail(key, {"key.out_of_range"_id, {{"least", 0}, {"most", with_commas(INT32_MAX)}}});
    return int(value);
  };
  step.block = place("block");
  step.warp = place("warp");
  step.line = place("line");
  step.round = place("round");
  for (const toml::node* watch : table.list("watch")) {
    if (!watch->is_string()) table.fail("watch", "key.not_text"_id);
    step.watches.push_back(watch->as_string()->get());
  }
  step.element = table.text("element").value_or("");
  step.tile_line = place("tile_line");
  if (const auto cycle = table.number("cycle")) step.cycle = cycle->real;
  const std::vector<std::string> colours{"block", "warp", "lane"};
  step.colour_by = std::ranges::find(colours, table.text("colour").value_or("block")) - colours.begin();
  if (step.colour_by == colours.size()) table.fail("colour", {"key.not_among"_id, {{"choices", listed(colours)}}});
  const std::vector<std::string> crews{"block", "warp", "thread"};
  step.follows = std::ranges::find(crews, table.text("follow").value_or("block")) - crews.begin();
  if (step.follows == crews.size()) table.fail("follow", {"key.not_among"_id, {{"choices", listed(crews)}}});
  step.lane = place("lane");
  step.picture = table.text("picture").value_or("");
  step.shows_measured = table.flag("measured").value_or(false);
  step.shows_beneath = table.flag("beneath").value_or(false);
  table.refuse_other_keys();
  return step;
}

std::vector<Claim> read_claims(Table table) {
  std::vector<Claim> claims;
  for (const Expression& test : table.expressions("both"))
    claims.insert(claims.end(), {{test, false, true}, {test, true, true}});
  for (const Expression& test : table.expressions("simulated")) claims.push_back({test, false});
  for (const Expression& test : table.expressions("measured")) claims.push_back({test, true});
  table.refuse_other_keys();
  return claims;
}

}  // namespace

std::vector<Piece> pieces_of(std::string_view text) {
  std::vector<Piece> pieces(1);
  while (!text.empty()) {
    const bool is_doubled = text.starts_with("{{") || text.starts_with("}}");
    const size_t close = !is_doubled && text[0] == '{' ? text.find('}') : std::string_view::npos;
    if (close == std::string_view::npos) {
      pieces.back().text += text[0];
      text.remove_prefix(is_doubled ? 2 : 1);
    } else {
      pieces.insert(pieces.end(), {{std::string(text.substr(1, close - 1)), true}, {}});
      text.remove_prefix(close + 1);
    }
  }
  return pieces;
}

Words read_words(Table& table, std::string_view key) {
  const toml::node* node = table.find(key);
  if (node != nullptr && !node->is_string() && !node->is_table()) table.fail(key, "key.not_words"_id);
  return node == nullptr ? Words() : words_of(table, *node);
}

void read_lesson(Table& table, Scenario& scenario) {
  scenario.summary = read_words(table, "summary");
  scenario.program = table.text("program").value_or("");
  if (auto cases = table.table("cases")) {
    for (const std::string& name : cases->keys()) scenario.cases.push_back(read_case(*cases, name, scenario));
  }
  for (Table& step : table.tables("steps")) scenario.steps.push_back(read_step(step, scenario));
  for (Table& settings : table.tables("record")) read_changes(settings, scenario, scenario.cases.emplace_back());
  if (const auto claims = table.table("claims")) scenario.claims = read_claims(*claims);
}

}  // namespace warploom::app
