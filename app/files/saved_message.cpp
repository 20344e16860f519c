#include "app/files/saved_message.h"

#include <algorithm>
#include <array>

#include "app/text/language.h"

namespace warploom::app::codec {
namespace {

using nlohmann::json;

// Each level is two of the file's, whose own limit is 32.
constexpr int kDeepestMessage = 10;
constexpr int64_t kLongestMessage = 1 << 16;

// The areas whose sentences the first release saved. When one of those is reworded, its old words must stay in
// released.toml.
constexpr auto kSavedAreas = std::to_array<std::string_view>(
    {"kernel", "region", "address", "race", "unwritten", "wait", "stop", "tile", "advice", "bound", "stall", "beneath",
     "slip", "cuda", "keeper", "native", "launch", "unsupported", "released"});

std::vector<std::string_view> saved_ids() {
  std::vector<std::string_view> ids;
  for (const std::string_view area : kSavedAreas) {
    const auto first = std::ssize(ids);
    for (const auto& [id, words] : english_catalogue().patterns()) {
      if (id.substr(0, id.find('.')) == area) ids.push_back(id);
    }
    std::sort(ids.begin() + first, ids.end());
  }
  ids.insert(ids.end(), {"text.line", "text.at_line"});
  return ids;
}

json write_parts(const Message& message, int depth) {
  if (depth > kDeepestMessage) return nullptr;
  json arguments = json::object();
  for (const auto& [name, value] : message.arguments()) {
    const auto write = [&]<typename T>(const T& it) -> json {
      if constexpr (std::is_same_v<T, Message>) {
        return write_parts(it, depth + 1);
      } else {
        return it;
      }
    };
    // As in a sentence, the first argument of a name is the one that counts.
    if (arguments.emplace(name, std::visit(write, value)).first->is_null()) return nullptr;
  }
  return json::array({message.id(), std::move(arguments)});
}

std::optional<Message::Argument::Value> read_parts(const json& parts, int depth) {
  if (parts.is_number_unsigned()) return parts.get<uint64_t>();
  if (parts.is_number_integer()) return parts.get<int64_t>();
  if (parts.is_number_float()) return parts.get<double>();
  if (parts.is_string()) return parts.get<std::string>();
  if (depth > kDeepestMessage || !parts.is_array() || parts.size() != 2 || !parts[0].is_string() ||
      !parts[1].is_object())
    return std::nullopt;
  std::vector<Message::Argument> arguments;
  for (const auto& [name, saved] : parts[1].get_ref<const json::object_t&>()) {
    std::optional<Message::Argument::Value> value = read_parts(saved, depth + 1);
    if (!value) return std::nullopt;
    arguments.emplace_back(name, std::move(*value));
  }
  return Message::from_parts(parts[0], std::move(arguments));
}

// Whether each hole has an argument of its kind. `room` is used up as the sentence would grow.
bool fits(const Message& message, const Catalogue& catalogue, int64_t& room) {
  if (message.empty()) return true;
  const auto pattern = catalogue.patterns().find(message.id());
  if (pattern == catalogue.patterns().end() || room < 0) return false;
  room -= std::ssize(pattern->second);
  return std::ranges::all_of(warploom::pieces_of(pattern->second), [&](const PatternPiece& hole) {
    if (hole.name.empty()) return true;
    const std::span<const Message::Argument> arguments = message.arguments();
    const auto argument = std::ranges::find(arguments, hole.name, &Message::Argument::name);
    if (argument == arguments.end()) return false;
    const bool takes_words = hole.style.empty() || hole.style == "^";
    if (const auto* text = std::get_if<std::string>(&argument->value))
      return takes_words && (room -= std::ssize(*text)) >= 0;
    const auto* phrase = std::get_if<Message>(&argument->value);
    return phrase == nullptr || (takes_words && fits(*phrase, catalogue, room));
  });
}

}  // namespace

json parts_of(const Message& message) { return message.empty() ? json() : write_parts(message, 1); }

MessageReader::MessageReader() : recogniser_(saved_ids()) {}

Message MessageReader::read(const std::string& english, const json& parts) {
  const std::optional<Message::Argument::Value> saved = read_parts(parts, 1);
  const Message* message = saved ? std::get_if<Message>(&*saved) : nullptr;
  int64_t room = kLongestMessage;
  if (message != nullptr && fits(*message, english_catalogue(), room) && fits(*message, chinese_catalogue(), room))
    return *message;
  // One word alone is a name of the user's.
  return english.find(' ') == std::string::npos ? Message::as_is(english) : recogniser_.recognise(english);
}

}  // namespace warploom::app::codec
