#include "app/scenario/argument.h"

#include <algorithm>

#include "sim/core/text.h"

namespace warploom::app {
namespace {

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

void read_contents(Table& table, Argument& argument) {
  argument.values = table.expressions("values");
  argument.text = table.text("text").value_or("");
  argument.channels = int(std::clamp<int64_t>(table.integer("channels").value_or(0), 0, 5));
  argument.has_characters = table.flag("characters").value_or(false);
  if (table.find("channels") != nullptr && (argument.channels < 1 || argument.channels > 4))
    table.fail("channels", {"key.out_of_range"_id, {{"least", 1}, {"most", 4}}});
  for (const char* key : {"channels", "characters"}) {
    if (table.find(key) != nullptr && argument.file.empty()) table.fail(key, "key.needs_file"_id);
  }
  const std::array ways{argument.init || !argument.file.empty(), !argument.values.empty(), !argument.text.empty(),
                        !argument.fields.empty() && argument.is_buffer()};
  if (std::ranges::count(ways, true) > 1)
    argument.place.refuse({"scenario.filled_twice"_id, {{"name", argument.name}}});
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
                    .offset = table.expression("offset"),
                    .repeat = table.expression("repeat"),
                    .guessed = read_names(table, "guessed")};
  if (!argument.file.empty()) argument.file = tidy_path(argument.file);
  read_contents(table, argument);
  if (const auto texture = table.table("texture")) argument.texture = read_texture(*texture);
  if (const auto map = table.table("tensor_map")) argument.tensor_map = read_tensor_map(*map);
  if (argument.tensor_map && ((!argument.is_buffer() && argument.into.empty()) || argument.texture))
    table.fail("tensor_map", "tensor_map.needs_a_buffer"_id);
  read_expectation(table, argument);
  const std::optional<std::string> type = table.text("type");
  table.refuse_other_keys();
  if (argument.name.empty()) table.fail("name", "key.no_name"_id);
  if ((argument.is_buffer() || !argument.fields.empty()) + argument.value.has_value() + !argument.into.empty() != 1) {
    argument.place.refuse({"scenario.count_or_value"_id, {{"name", argument.name}}});
  }
  if (argument.init && (!argument.is_buffer() || !argument.file.empty())) table.fail("init", "key.stray_init"_id);
  if (argument.repeat && !argument.value) table.fail("repeat", "key.stray_repeat"_id);
  if (argument.offset && ((!argument.is_buffer() && argument.into.empty()) || argument.texture))
    table.fail("offset", "key.stray_offset"_id);
  if (!argument.fields.empty() || !argument.into.empty()) return argument;
  if (!type || !element_named(*type))
    table.fail("type", {"key.not_among"_id, {{"choices", "i8 u8 i16 u16 i32 u32 i64 u64 f16 bf16 f32 f64"}}});
  argument.element = *element_named(*type);
  return argument;
}

}  // namespace

std::vector<Argument> read_arguments(Table& owner, std::string_view key) {
  std::vector<Argument> arguments;
  for (Table& table : owner.tables(key)) arguments.push_back(read_argument(table));
  return arguments;
}

std::vector<std::string> read_names(Table& table, std::string_view key) {
  std::vector<std::string> names;
  for (const toml::node* item : table.list(key)) {
    if (!item->is_string()) table.fail(key, "key.not_names"_id);
    names.push_back(item->as_string()->get());
  }
  return names;
}

}  // namespace warploom::app
