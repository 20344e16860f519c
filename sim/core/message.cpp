#include "sim/core/message.h"

#include <algorithm>

#include "sim/core/catalogue.h"

namespace warploom {
namespace {

struct Keep {
  using Value = Message::Argument::Value;

  Value operator()(auto number) const { return number; }
  Value operator()(std::string_view text) const { return std::string(text); }
  Value operator()(MessageId id) const { return Message(id); }
  Value operator()(const Message* message) const { return *message; }
};

}  // namespace

struct Message::Parts {
  std::string id;
  std::vector<Argument> arguments;
};

Message::Message(MessageId id, std::initializer_list<Given> arguments) {
  std::vector<Argument> kept;
  for (const Given& given : arguments) kept.emplace_back(given.name, std::visit(Keep(), given.value));
  *this = from_parts(id.name, std::move(kept));
}

Message Message::from_parts(std::string id, std::vector<Argument> arguments) {
  Message message;
  if (!id.empty()) message.parts_ = std::make_shared<const Parts>(std::move(id), std::move(arguments));
  return message;
}

Message Message::as_is(std::string_view text) {
  return text.empty() ? Message() : Message("text.as_is"_id, {{"text", text}});
}

std::string_view Message::id() const { return empty() ? std::string_view() : parts_->id; }

std::span<const Message::Argument> Message::arguments() const {
  return empty() ? std::span<const Argument>() : parts_->arguments;
}

Message Message::with(const Given& argument) const {
  std::vector<Argument> all(arguments().begin(), arguments().end());
  all.emplace_back(argument.name, std::visit(Keep(), argument.value));
  return from_parts(std::string(id()), std::move(all));
}

std::string Message::in(const Catalogue& catalogue) const { return catalogue.words_for(*this); }

std::string Message::english() const { return in(english_catalogue()); }

bool Message::operator==(const Message& other) const {
  return id() == other.id() && std::ranges::equal(arguments(), other.arguments());
}

Message joined(MessageId pattern, std::span<const Message> messages) {
  if (messages.size() < 2) return messages.empty() ? Message() : messages.front();
  // By halves, so that a long list does not nest deeply.
  const Message first = joined(pattern, messages.first(messages.size() / 2));
  const Message next = joined(pattern, messages.subspan(messages.size() / 2));
  return first.empty() ? next : next.empty() ? first : Message(pattern, {{"first", first}, {"next", next}});
}

Message sentences(std::initializer_list<Message> messages) { return joined("text.sentences"_id, messages); }

}  // namespace warploom
