#include "app/scenario/scenario.h"

#include <algorithm>
#include <set>

#include "app/scenario/guess.h"
#include "app/scenario/table.h"
#include "app/scenario/text_file.h"
#include "sim/core/error.h"
#include "sim/core/source_text.h"
#include "sim/core/text.h"

namespace warploom::app {
namespace {

constexpr int64_t kFormat = 1;
constexpr uint64_t kLargestScenario = 1 << 20;
constexpr uint64_t kLargestFile = 256 << 20;
constexpr uint64_t kLargestSource = 16 << 20;
constexpr size_t kMostFiles = 256;

std::string tidy_path(std::string path) {
  std::ranges::replace(path, '\\', '/');
  return host::Path(path).lexically_normal();
}

exec::Texture read_texture(Table table) {
  const std::vector<std::string> edges{"wrap", "clamp", "mirror", "border"};
  const auto edge = std::ranges::find(edges, table.text("edge").value_or("clamp"));
  if (edge == edges.end()) table.fail("edge", "must be one of " + listed(edges));
  const exec::Texture texture{
      .channels = int(table.integer("channels").value_or(1)),
      .sampling = {exec::Sampling::Edge(edge - edges.begin()), table.flag("linear").value_or(false),
                   table.flag("normalized").value_or(false)}};
  if (texture.channels != 1 && texture.channels != 2 && texture.channels != 4)
    table.fail("channels", "must be 1, 2 or 4");
  table.refuse_other_keys();
  return texture;
}

std::vector<Argument> read_arguments(Table& owner, std::string_view key);

Argument read_argument(Table& table) {
  Argument argument{.name = table.text("name").value_or(""),
                    .place = table.place(),
                    .value = table.expression("value"),
                    .count = table.expression("count"),
                    .shape = table.expressions("shape"),
                    .init = table.expression("init"),
                    .file = table.text("file").value_or(""),
                    .prefix_sum = table.flag("prefix_sum").value_or(false),
                    .fields = read_arguments(table, "fields")};
  if (!argument.file.empty()) argument.file = tidy_path(argument.file);
  if (const auto texture = table.table("texture")) argument.texture = read_texture(*texture);
  const std::optional<std::string> type = table.text("type");
  table.refuse_other_keys();
  if (argument.name.empty()) table.fail("name", "is missing: every argument needs one");
  if (argument.is_buffer() + argument.value.has_value() + !argument.fields.empty() != 1) {
    refuse("{}: '{}' needs either `count`, which makes it a buffer, or `value`, which makes it a scalar",
           argument.place, argument.name);
  }
  if (argument.init && (!argument.is_buffer() || !argument.file.empty()))
    table.fail("init", "fills a buffer that has a `count` and no `file`");
  if (!argument.fields.empty()) return argument;
  if (!type || !element_named(*type))
    table.fail("type", "must be one of i8 u8 i16 u16 i32 u32 i64 u64 f16 bf16 f32 f64");
  argument.element = *element_named(*type);
  return argument;
}

std::vector<Argument> read_arguments(Table& owner, std::string_view key) {
  std::vector<Argument> arguments;
  for (Table& table : owner.tables(key)) arguments.push_back(read_argument(table));
  return arguments;
}

// `twin_of` is the scenario's own plan, when this one is its [tile] table.
Plan read_plan(Table& table, const Plan* twin_of) {
  Plan plan{.place = table.place(),
            .source = table.text("source").value_or(twin_of != nullptr ? twin_of->source : ""),
            .kernel = table.text("kernel").value_or(""),
            .grid = table.expressions("grid"),
            .block = table.expressions("block"),
            .shared_bytes = table.expression("shared_bytes"),
            .arguments = read_arguments(table, "args"),
            .variables = read_arguments(table, "variables"),
            .max_registers = table.expression("max_registers"),
            .as_written = table.flag("as_written").value_or(false)};
  if (const toml::node* kernel = table.find("kernel")) plan.place = table.place_of(*kernel);
  if (auto defines = table.table("defines")) {
    for (const std::string& name : defines->keys()) {
      if (name.empty() || !std::ranges::all_of(name, is_name_letter))
        defines->fail(name, "is not a name that C++ allows");
      plan.defines.emplace_back(name, *defines->expression(name));
    }
  }
  if (twin_of != nullptr && table.find("args") == nullptr) plan.arguments = twin_of->arguments;
  if (twin_of != nullptr && table.find("defines") == nullptr) plan.defines = twin_of->defines;
  return plan;
}

void require_complete(const Table& table, Plan& plan) {
  table.refuse_other_keys();
  if (plan.source.empty()) table.fail("source", "is missing: name the .cu or .ptx file that holds the kernel");
  plan.source = tidy_path(plan.source);
  if (plan.grid.empty() || plan.grid.size() > 3) table.fail("grid", "needs one to three sizes, such as grid = [4]");
  if (plan.block.size() > 3) table.fail("block", "needs one to three sizes, such as block = [256]");
}

Parameter read_parameter(Table& all, const std::string& name) {
  if (name.empty() || name == "i" || name[0] <= '9' || !std::ranges::all_of(name, is_name_letter)) {
    all.fail(name, "cannot be a parameter's name: use letters, digits and _, and not `i`");
  }
  if (!all.find(name)->is_table()) return {name, *all.number(name)};
  Table table = *all.table(name);
  const std::optional<Number> value = table.number("value");
  Parameter parameter{
      name, {}, table.number("min"), table.number("max"), table.number("step"), table.flag("log").value_or(false)};
  for (const toml::node* choice : table.list("choices")) parameter.choices.push_back(table.number_of(*choice));
  table.refuse_other_keys();
  if (!value) table.fail("value", "is missing");
  parameter.value = *value;
  if (parameter.min && parameter.max && !(parameter.min->real <= parameter.max->real))
    table.fail("min", "is greater than 'max'");
  if (parameter.step && !(parameter.step->real > 0)) table.fail("step", "must be greater than zero");
  if (parameter.log && !(parameter.min && parameter.min->real > 0))
    table.fail("log", "needs a 'min' greater than zero");
  return parameter;
}

Settings read_settings(Table table, const Scenario& scenario) {
  Settings settings;
  for (const Parameter& parameter : scenario.parameters) {
    if (const auto value = table.number(parameter.name)) settings[parameter.name] = *value;
  }
  table.refuse_other_keys();
  return settings;
}

TourStep read_step(Table& table, const Scenario& scenario) {
  TourStep step{.text = table.text("text").value_or(""),
                .view = table.text("view").value_or("overview"),
                .block = uint64_t(table.integer("block").value_or(0)),
                .warp = int(table.integer("warp").value_or(0)),
                .line = int(table.integer("line").value_or(0))};
  if (const auto set = table.table("set")) step.settings = read_settings(*set, scenario);
  table.refuse_other_keys();
  return step;
}

void load_source(Scenario& scenario, const std::string& path, const FileReader& read) {
  if (scenario.files.contains(path)) return;
  if (scenario.files.size() >= kMostFiles) refuse("a scenario may have at most {} files", kMostFiles);
  const std::string bytes = read(path);
  if (bytes.size() > kLargestSource)
    refuse("{} is larger than the {} MiB that a source may be", path, kLargestSource >> 20);
  const std::string& text = scenario.files[path] = decode_text(bytes);
  for (const auto& [written, header] : includes_of(path, text)) {
    try {
      load_source(scenario, header, read);
    } catch (const InputError&) {
      continue;  // it may be the toolkit's, or behind an #if; the compiler will say
    }
  }
}

void load_data(Scenario& scenario, const std::vector<Argument>& arguments, const FileReader& read) {
  for (const Argument& argument : arguments) {
    if (!argument.file.empty()) scenario.files[argument.file] = read(argument.file);
    load_data(scenario, argument.fields, read);
  }
}

void load_files(Scenario& scenario, const Table& table, const Plan& plan, const FileReader& read) try {
  load_source(scenario, plan.source, read);
  load_data(scenario, plan.arguments, read);
  load_data(scenario, plan.variables, read);
} catch (const InputError& error) {
  table.fail("source", fmt::format("or a file with it cannot be used: {}", error.what()));
}

}  // namespace

std::vector<std::pair<std::string, std::string>> includes_of(const std::string& path, std::string_view text) {
  std::vector<std::pair<std::string, std::string>> found;
  for (const TextRun& run : runs_of(text)) {
    if (run.kind != TextRun::Kind::directive) continue;
    const std::vector<std::string_view> parts = split(text.substr(run.first + 1, run.end - run.first - 1), '"');
    if (parts.size() < 2 || trimmed(parts[0]) != "include") continue;
    found.emplace_back(parts[1], tidy_path(host::Path(path).parent_path() / parts[1]));
  }
  return found;
}

Settings Scenario::settings_with(const Settings& changes) const {
  Settings settings;
  std::vector<std::string> names;
  for (const Parameter& parameter : parameters) settings[names.emplace_back(parameter.name)] = parameter.value;
  for (const auto& [changed, value] : changes) {
    if (!settings.contains(changed)) {
      refuse("{} has no parameter '{}'.{} {}", name, changed, suggestion(changed, names),
             names.empty() ? "It has none" : "It has " + listed(names));
    }
    // An integer stays one, so that n=1e6 divides as n=1000000 does.
    Number& setting = settings[changed];
    setting = setting.is_real ? Number::of_real(value.real) : value.whole() ? Number::of(*value.whole()) : value;
  }
  return settings;
}

std::shared_ptr<Scenario> parse_scenario(const std::string& name, const std::string& text, const FileReader& read) {
  const toml::table root = parse_toml(name, text);
  Table table(root, name);
  table.require_format(kFormat);
  auto scenario = std::make_shared<Scenario>(name, text);
  scenario->title = table.text("title").value_or(host::Path(name).stem());
  scenario->model = table.text("model").value_or("");
  scenario->rtol = table.number("rtol").value_or(Number::of_real(scenario->rtol)).real;
  scenario->atol = table.number("atol").value_or(Number::of_real(scenario->atol)).real;
  if (auto parameters = table.table("params")) {
    for (const std::string& key : parameters->keys()) scenario->parameters.push_back(read_parameter(*parameters, key));
  }
  for (Table& step : table.tables("steps")) scenario->steps.push_back(read_step(step, *scenario));
  for (const Table& settings : table.tables("record"))
    scenario->to_record.push_back(read_settings(settings, *scenario));
  std::optional<Table> tile = table.table("tile");
  scenario->main = read_plan(table, nullptr);
  require_complete(table, scenario->main);
  load_files(*scenario, table, scenario->main, read);
  if (tile) {
    require_complete(*tile, scenario->tile.emplace(read_plan(*tile, &scenario->main)));
    load_files(*scenario, *tile, *scenario->tile, read);
  }
  return scenario;
}

std::shared_ptr<const Scenario> load_scenario(const host::Path& path, const std::map<std::string, std::string>& edits) {
  const std::string name = path.filename();
  const FileReader read = [&](const std::string& file) {
    return edits.contains(file)
               ? edits.at(file)
               : host::read_file(path.parent_path() / file,
                                 file == name && name.ends_with(".toml") ? kLargestScenario : kLargestFile);
  };
  const std::string text = decode_text(read(name));
  const std::string extension = lower_case(path.extension().string());
  const bool is_source = extension == ".cu" || extension == ".cuh" || extension == ".ptx";
  const std::shared_ptr<Scenario> scenario =
      parse_scenario(name, is_source ? guess_scenario(name, text, "") : text, read);
  scenario->path = path;
  return scenario;
}

std::string title_of(const host::Path& path) try { return load_scenario(path)->title; } catch (const InputError&) {
  return path.filename();
}

std::shared_ptr<const Scenario> with_edits(const Scenario& scenario, const std::map<std::string, std::string>& edits) {
  if (!scenario.path.empty()) return load_scenario(scenario.path, edits);
  return parse_scenario(scenario.name, scenario.text, [&](const std::string& file) {
    if (!edits.contains(file) && !scenario.files.contains(file)) refuse("the trace does not hold {}", file);
    return (edits.contains(file) ? edits : scenario.files).at(file);
  });
}

}  // namespace warploom::app
