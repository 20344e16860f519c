#include "sim/os/packed_message.h"

#include "sim/os/parcel.h"

namespace warploom::os {
namespace {

using ArgumentValue = Message::Argument::Value;

constexpr int kDeepestMessage = 32;

// An argument is a parcel with its name, and its value under the name of its type.
struct PutArgument {
  Parcel& parcel;

  void operator()(int64_t number) const { parcel.put("signed", number); }
  void operator()(uint64_t number) const { parcel.put("unsigned", number); }
  void operator()(double number) const { parcel.put("real", number); }
  void operator()(const std::string& text) const { parcel["text"] = text; }
  void operator()(const Message& message) const { parcel["message"] = packed(message); }
};

Message unpack_at(int depth, std::string_view bytes);

ArgumentValue value_in(const Parcel& argument, int depth) {
  if (argument.has("signed")) return argument.get<int64_t>("signed");
  if (argument.has("unsigned")) return argument.get<uint64_t>("unsigned");
  if (argument.has("real")) return argument.get<double>("real");
  if (argument.has("message")) return unpack_at(depth + 1, argument.text("message"));
  return argument.text("text");
}

Message unpack_at(int depth, std::string_view bytes) {
  if (depth > kDeepestMessage) refuse("worker.deep_message"_id);
  const Parcel parcel = Parcel::unpack(bytes);
  std::vector<Message::Argument> arguments;
  for (const std::string_view item : parcel.list("argument")) {
    const Parcel argument = Parcel::unpack(item);
    arguments.emplace_back(argument.text("name"), value_in(argument, depth));
  }
  return Message::from_parts(parcel.text("id"), std::move(arguments));
}

}  // namespace

std::string packed(const Message& message) {
  Parcel parcel{{"id", std::string(message.id())}};
  for (const auto& [name, value] : message.arguments()) {
    Parcel argument{{"name", name}};
    std::visit(PutArgument{argument}, value);
    parcel.add("argument", argument.pack());
  }
  return parcel.pack();
}

Message unpack_message(std::string_view bytes) { return unpack_at(0, bytes); }

}  // namespace warploom::os
