// A trace keeps each message twice: as English, and as its id and arguments, from which any language is made.
// Traces of the first release have only the English.
#pragma once

#include <nlohmann/json.hpp>

#include "app/text/recognition.h"

namespace warploom::app::codec {

// [id, {name: value, ...}], where a value is a number, a text or another such pair. Null if the message is empty, or
// nests more deeply than a reader allows.
nlohmann::json parts_of(const Message& message);

// For the messages of one file.
class MessageReader {
 public:
  MessageReader();

  // From its parts if today's catalogues can show them, and otherwise from its English. Never throws.
  Message read(const std::string& english, const nlohmann::json& parts);

 private:
  Recogniser recogniser_;
};

}  // namespace warploom::app::codec
