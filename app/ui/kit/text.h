// What can be drawn: a Message, or words that are the same in every language. A bare string is neither, so that
// English cannot reach the screen by accident.
#pragma once

#include <string>
#include <string_view>

#include "sim/core/catalogue.h"

namespace warploom::ui {

class Text {
 public:
  Text() = default;
  Text(Message message) : message_(std::move(message)) {}
  Text(MessageId id, std::initializer_list<Message::Given> arguments = {}) : message_(id, arguments) {}

  bool empty() const { return message_.empty() && kept_.empty(); }
  const Message& message() const { return message_; }  // empty for words that are kept as they are
  std::string in(const Catalogue& catalogue) const { return message_.empty() ? kept_ : message_.in(catalogue); }

 private:
  friend Text as_is(std::string_view words);

  Message message_;
  std::string kept_;
};

// For numbers, code and a user's own words. A frame has thousands, so it spares them the cost of Message::as_is.
inline Text as_is(std::string_view words) {
  Text text;
  text.kept_ = words;
  return text;
}

// Whether a new line may start at this byte, which is not the first.
bool may_break_at(std::string_view text, size_t at);

}  // namespace warploom::ui
