#include "app/scenario/scenario.h"

#include <algorithm>
#include <set>

#include "app/scenario/parameter.h"
#include "app/text/suggestion.h"
#include "app/text/text_file.h"
#include "sim/core/error.h"
#include "sim/core/source_text.h"
#include "sim/core/text.h"

namespace warploom::app {
namespace {

constexpr uint64_t kLargestScenario = 1 << 20;
constexpr size_t kMostFiles = 256;

std::string tidy_path(std::string path) {
  std::ranges::replace(path, '\\', '/');
  return os::Path(path).lexically_normal();
}

Texture read_texture(Table table) {
  const std::vector<std::string> edges{"wrap", "clamp", "mirror", "border"};
  const auto edge = std::ranges::find(edges, table.text("edge").value_or("clamp"));
  if (edge == edges.end()) table.fail("edge", {"key.not_among"_id, {{"choices", listed(edges)}}});
  const Texture texture{.channels = int(table.integer("channels").value_or(1)),
                        .sampling = {Sampling::Edge(edge - edges.begin()), table.flag("linear").value_or(false),
                                     table.flag("normalized").value_or(false)}};
  if (texture.channels != 1 && texture.channels != 2 && texture.channels != 4)
    table.fail("channels", "key.channels"_id);
  table.refuse_other_keys();
  return texture;
}

std::vector<Argument> read_arguments(Table& owner, std::string_view key);

void read_expectation(Table& table, Argument& argument) {
  argument.expected = table.expression("expected");
  argument.expected_file = tidy_path(table.text("expected_file").value_or(""));
  argument.expected_source = tidy_path(table.text("expected_source").value_or(""));
  argument.expected_kernel = table.text("expected_kernel").value_or("");
  const int ways = int(argument.expected.has_value()) + int(!argument.expected_file.empty()) +
                   int(!argument.expected_source.empty() || !argument.expected_kernel.empty());
  if (ways > int(argument.is_buffer()))
    argument.place.refuse({ways > 1 ? "expected.several"_id : "expected.no_buffer"_id, {{"name", argument.name}}});
}

Argument read_argument(Table& table) {
  Argument argument{.name = table.text("name").value_or(""),
                    .place = table.place(),
                    .value = table.expression("value"),
                    .count = table.expression("count"),
                    .shape = table.expressions("shape"),
                    .init = table.expression("init"),
                    .file = table.text("file").value_or(""),
                    .array = table.text("array").value_or(""),
                    .header = table.flag("header"),
                    .prefix_sum = table.flag("prefix_sum").value_or(false),
                    .fields = read_arguments(table, "fields"),
                    .into = table.text("into").value_or(""),
                    .offset = table.expression("offset")};
  if (!argument.file.empty()) argument.file = tidy_path(argument.file);
  if (const auto texture = table.table("texture")) argument.texture = read_texture(*texture);
  if (const auto map = table.table("tensor_map")) argument.tensor_map = read_tensor_map(*map);
  if (argument.tensor_map && ((!argument.is_buffer() && argument.into.empty()) || argument.texture))
    table.fail("tensor_map", "tensor_map.needs_a_buffer"_id);
  read_expectation(table, argument);
  const std::optional<std::string> type = table.text("type");
  table.refuse_other_keys();
  if (argument.name.empty()) table.fail("name", "key.no_name"_id);
  if (argument.is_buffer() + argument.value.has_value() + !argument.fields.empty() + !argument.into.empty() != 1) {
    argument.place.refuse({"scenario.count_or_value"_id, {{"name", argument.name}}});
  }
  if (argument.init && (!argument.is_buffer() || !argument.file.empty())) table.fail("init", "key.stray_init"_id);
  if (argument.offset && ((!argument.is_buffer() && argument.into.empty()) || argument.texture))
    table.fail("offset", "key.stray_offset"_id);
  if (!argument.fields.empty() || !argument.into.empty()) return argument;
  if (!type || !element_named(*type))
    table.fail("type", {"key.not_among"_id, {{"choices", "i8 u8 i16 u16 i32 u32 i64 u64 f16 bf16 f32 f64"}}});
  argument.element = *element_named(*type);
  return argument;
}

std::vector<Argument> read_arguments(Table& owner, std::string_view key) {
  std::vector<Argument> arguments;
  for (Table& table : owner.tables(key)) arguments.push_back(read_argument(table));
  return arguments;
}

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

void load_source(Scenario& scenario, const std::string& path, const FileReader& read) {
  if (scenario.files.contains(path)) return;
  const std::string bytes = read(path);
  if (scenario.files.size() >= kMostFiles)
    throw PastALimit({"scenario.many_files"_id, {{"file", path}, {"most", kMostFiles}}});
  if (bytes.size() > kLargestSource)
    throw PastALimit({"scenario.large_source"_id, {{"file", path}, {"most", kLargestSource >> 20}}});
  const std::string& text = scenario.files[path] = decode_text(bytes);
  for (const auto& [written, header] : includes_of(path, text)) {
    try {
      load_source(scenario, header, read);
    } catch (const PastALimit&) {
      throw;
    } catch (const InputError&) {
      continue;  // it may be the toolkit's, or behind an #if; the compiler will say
    }
  }
}

void load_data(Scenario& scenario, const std::vector<Argument>& arguments, const FileReader& read) {
  for (const Argument& argument : arguments) {
    if (!argument.file.empty()) scenario.files[argument.file] = read(argument.file);
    if (!argument.expected_file.empty()) scenario.files[argument.expected_file] = read(argument.expected_file);
    if (!argument.expected_source.empty()) load_source(scenario, argument.expected_source, read);
    load_data(scenario, argument.fields, read);
  }
}

void load_files(Scenario& scenario, const Table& table, const Plan& plan, const FileReader& read) try {
  load_source(scenario, plan.source, read);
  load_data(scenario, plan.arguments, read);
  load_data(scenario, plan.variables, read);
} catch (const InputError& error) {
  table.fail("source", {"key.bad_source"_id, {{"problem", error.message}}});
}

Plan complete(Scenario& scenario, const Table& table, Plan plan, const FileReader& read) {
  require_complete(table, plan);
  load_files(scenario, table, plan, read);
  return plan;
}

Plan twin_of(const Plan& plan) { return {.source = plan.source, .arguments = plan.arguments, .defines = plan.defines}; }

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

std::vector<std::pair<std::string, std::string>> includes_of(const std::string& path, std::string_view text) {
  std::vector<std::pair<std::string, std::string>> found;
  for (const TextRun& run : runs_of(text)) {
    if (run.kind != TextRun::Kind::directive) continue;
    const std::vector<std::string_view> parts = split(text.substr(run.first + 1, run.end - run.first - 1), '"');
    if (parts.size() < 2 || trimmed(parts[0]) != "include") continue;
    found.emplace_back(parts[1], tidy_path(os::Path(path).parent_path() / parts[1]));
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
  if (scenario->titles.empty()) scenario->titles = {os::Path(name).stem()};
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
