#include "app/scenario/scenario.h"

#include <algorithm>
#include <set>

#include "app/scenario/argument.h"
#include "app/scenario/parameter.h"
#include "app/scenario/python_source.h"
#include "app/text/suggestion.h"
#include "app/text/text_file.h"
#include "sim/core/error.h"
#include "sim/core/source_text.h"
#include "sim/core/text.h"

namespace warploom::app {
namespace {

constexpr uint64_t kLargestScenario = 1 << 20;
constexpr size_t kMostFiles = 256;

// What the table leaves out stays as it is in `plan`.
Plan read_plan(Table& table, Plan plan) {
  const auto has = [&](const char* key) { return table.find(key) != nullptr; };
  plan.place = has("kernel") ? table.place_of(*table.find("kernel")) : table.place();
  plan.source = table.text("source").value_or(plan.source);
  plan.kernel = table.text("kernel").value_or(plan.kernel);
  if (has("grid")) plan.grid = table.expressions("grid");
  if (has("block")) plan.block = table.expressions("block");
  if (has("cluster")) plan.cluster = table.expressions("cluster");
  if (has("shared_bytes")) plan.shared_bytes = table.expression("shared_bytes");
  if (has("args")) plan.arguments = read_arguments(table, "args");
  if (has("variables")) plan.variables = read_arguments(table, "variables");
  if (has("max_registers")) plan.max_registers = table.expression("max_registers");
  if (has("include")) plan.include = read_names(table, "include");
  if (has("guessed")) plan.guessed = read_names(table, "guessed");
  plan.as_written = table.flag("as_written").value_or(plan.as_written);
  if (auto defines = table.table("defines")) {
    plan.defines.clear();
    for (const std::string& name : defines->keys()) {
      if (name.empty() || !std::ranges::all_of(name, is_name_letter)) defines->fail(name, "key.bad_macro"_id);
      plan.defines.emplace_back(name, *defines->expression(name));
    }
  }
  table.refuse_other_keys();
  return plan;
}

void require_complete(const Table& table, Plan& plan) {
  if (plan.source.empty()) table.fail("source", "key.no_source"_id);
  plan.source = tidy_path(plan.source);
  if (plan.grid.empty() || plan.grid.size() > 3) table.fail("grid", {"key.sizes"_id, {{"example", 4}}});
  if (plan.block.size() > 3) table.fail("block", {"key.sizes"_id, {{"example", 256}}});
  if (plan.cluster.size() > 3) table.fail("cluster", {"key.sizes"_id, {{"example", 2}}});
}

void load_source(Scenario& scenario, const Plan& plan, const std::string& path, const FileReader& read) {
  if (scenario.files.contains(path)) return;
  const std::string bytes = read(path);
  if (scenario.files.size() >= kMostFiles)
    throw PastALimit({"scenario.many_files"_id, {{"file", path}, {"most", kMostFiles}}});
  if (bytes.size() > kLargestSource)
    throw PastALimit({"scenario.large_source"_id, {{"file", path}, {"most", kLargestSource >> 20}}});
  const std::string& text = scenario.files[path] = decode_text(bytes);
  std::string found;
  for (const auto& [written, header] : includes_of(path, text, plan.include)) {
    try {
      if (written == found) continue;  // in an earlier folder
      load_source(scenario, plan, header, read);
      found = written;
    } catch (const PastALimit&) {
      throw;
    } catch (const InputError&) {
      continue;  // it may be the toolkit's, or behind an #if; the compiler will say
    }
  }
}

void load_data(Scenario& scenario, const Plan& plan, const std::vector<Argument>& arguments, const FileReader& read) {
  for (const Argument& argument : arguments) {
    if (!argument.file.empty()) scenario.files[argument.file] = read(argument.file);
    if (!argument.expected_file.empty()) scenario.files[argument.expected_file] = read(argument.expected_file);
    if (!argument.expected_source.empty()) load_source(scenario, plan, argument.expected_source, read);
    load_data(scenario, plan, argument.fields, read);
  }
}

void load_files(Scenario& scenario, const Table& table, const Plan& plan, const FileReader& read) try {
  load_source(scenario, plan, plan.source, read);
  load_data(scenario, plan, plan.arguments, read);
  load_data(scenario, plan, plan.variables, read);
} catch (const InputError& error) {
  table.fail("source", {"key.bad_source"_id, {{"problem", error.message}}});
}

Plan complete(Scenario& scenario, const Table& table, Plan plan, const FileReader& read) {
  require_complete(table, plan);
  load_files(scenario, table, plan, read);
  return plan;
}

Plan twin_of(const Plan& plan) {
  return {.source = plan.source, .arguments = plan.arguments, .defines = plan.defines, .include = plan.include};
}

// A variant's twin is the scenario's, with what its own `tile` table changes; `tile = false` leaves it with none.
void read_variants(Scenario& scenario, Table& variants, std::optional<Table> shared_tile, const FileReader& read) {
  std::vector<Plan> plans;
  std::vector<Plan> twins;
  for (const std::string& name : variants.keys()) {
    Table table = *variants.table(name);
    table.find("label");
    const toml::node* tile = table.find("tile");
    plans.push_back(complete(scenario, table, read_plan(table, scenario.main), read));
    Plan& twin = twins.emplace_back();
    const bool has_own = tile != nullptr && !tile->is_boolean();
    if (!has_own && !(shared_tile && table.flag("tile").value_or(true))) continue;
    Table own = has_own ? *table.table("tile") : *shared_tile;
    const Plan shared = shared_tile ? read_plan(*shared_tile, twin_of(plans.back())) : twin_of(plans.back());
    twin = complete(scenario, own, read_plan(own, shared), read);
  }
  scenario.main = plans.front();
  scenario.main.variants = std::move(plans);
  const auto first = std::ranges::find_if(twins, [](const Plan& it) { return !it.source.empty(); });
  if (first != twins.end()) scenario.tile.emplace(*first).variants = twins;
}

}  // namespace

const Plan& Plan::at(const Settings& settings) const {
  const auto chosen = settings.find(kVariant);
  return chosen != settings.end() && uint64_t(chosen->second.integer) < variants.size()
             ? variants[chosen->second.integer]
             : *this;
}

std::string tidy_path(std::string path) {
  std::ranges::replace(path, '\\', '/');
  return os::Path(path).lexically_normal().generic_string();
}

std::vector<std::pair<std::string, std::string>> includes_of(const std::string& path, std::string_view text,
                                                             const std::vector<std::string>& folders) {
  if (is_python(path)) return {{compiled_path_of(os::Path(path).filename().string()), compiled_path_of(path)}};
  std::vector<std::pair<std::string, std::string>> found;
  for (const TextRun& run : runs_of(text)) {
    const std::string_view line = text.substr(run.first, run.end - run.first);
    const size_t open = run.kind == TextRun::Kind::directive ? line.find_first_of("<\"") : std::string_view::npos;
    if (open == std::string_view::npos || trimmed(line.substr(1, open - 1)) != "include") continue;
    const bool is_quoted = line[open] == '"';
    const std::string_view name = line.substr(open + 1, line.find(is_quoted ? '"' : '>', open + 1) - open - 1);
    if (is_quoted) found.emplace_back(name, tidy_path((os::Path(path).parent_path() / name).string()));
    for (const std::string& folder : folders) found.emplace_back(name, tidy_path((os::Path(folder) / name).string()));
  }
  return found;
}

Settings Scenario::settings_with(const Settings& changes) const {
  Settings settings;
  std::vector<std::string> names;
  for (const Parameter& parameter : parameters) settings[names.emplace_back(parameter.name)] = parameter.value;
  for (const auto& [changed, wanted] : changes) {
    if (!settings.contains(changed)) {
      refuse(sentences({{"scenario.no_parameter"_id, {{"file", name}, {"name", changed}}},
                        did_you_mean(changed, names),
                        names.empty() ? "scenario.no_parameters"_id
                                      : Message("scenario.parameters"_id, {{"names", listed(names)}})}));
    }
    const Number value = std::ranges::find(parameters, changed, &Parameter::name)->look_up(wanted);
    // An integer stays one, so that n=1e6 divides as n=1000000 does.
    Number& setting = settings[changed];
    setting = setting.is_real ? Number::of_real(value.real) : value.whole() ? Number::of(*value.whole()) : value;
  }
  return settings;
}

std::shared_ptr<Scenario> parse_scenario(const std::string& name, const std::string& text, const FileReader& read) {
  const toml::table root = parse_toml(name, text);
  Table table(root, name);
  auto scenario = std::make_shared<Scenario>(name, text);
  scenario->format = table.require_format(kScenarioFormat);
  scenario->titles = read_words(table, "title");
  if (scenario->titles.empty()) scenario->titles = {os::Path(name).stem().string()};
  scenario->title = scenario->titles.in(Language::english);
  scenario->model = table.text("model").value_or("");
  scenario->rtol = table.number("rtol").value_or(Number::of_real(scenario->rtol)).real;
  scenario->atol = table.number("atol").value_or(Number::of_real(scenario->atol)).real;
  std::optional<Table> variants = table.table("variants");
  if (variants) scenario->parameters.push_back(read_variant_names(*variants));
  if (auto parameters = table.table("params")) {
    if (variants && parameters->find(kVariant) != nullptr) parameters->fail(kVariant, "key.taken"_id);
    for (const std::string& key : parameters->keys()) scenario->parameters.push_back(read_parameter(*parameters, key));
  }
  read_lesson(table, *scenario);
  std::optional<Table> check = table.table("check");  // `warploom check` reads the rest
  std::optional<Table> tile = table.table("tile");
  scenario->main = read_plan(table, {});
  // A whole program makes its own launches.
  if (check && check->table("program") && scenario->main.grid.empty())
    scenario->main.grid.emplace_back(Number::of(1), table.place());
  if (variants) {
    read_variants(*scenario, *variants, tile, read);
  } else {
    scenario->main = complete(*scenario, table, scenario->main, read);
    if (tile) scenario->tile = complete(*scenario, *tile, read_plan(*tile, twin_of(scenario->main)), read);
  }
  return scenario;
}

FileReader files_beside(const os::Path& path, const std::map<std::string, std::string>& edits,
                        uint64_t most_file_bytes) {
  return [=, name = path.filename().string()](const std::string& file) {
    if (edits.contains(file)) return edits.at(file);
    if (file == name) return os::read_file(path, name.ends_with(".toml") ? kLargestScenario : kLargestSource);
    std::error_code missing;
    if (const uint64_t size = file_size(path.parent_path() / file, missing); !missing && size > most_file_bytes) {
      throw PastALimit({"scenario.large_file"_id,
                        {{"file", file}, {"size", ((size - 1) >> 20) + 1}, {"most", most_file_bytes >> 20}}});
    }
    return os::read_file(path.parent_path() / file, most_file_bytes);
  };
}

}  // namespace warploom::app
