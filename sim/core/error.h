// The two ways in which work stops early. Anything else that is thrown is a bug of ours.
#pragma once

#include <fmt/format.h>

#include <stdexcept>

#include "sim/core/message.h"

namespace warploom {

// What is wrong with one line of a user's file.
struct Remark {
  std::string file;
  int line = 0;
  Message message;
};

// Something that the user gave us cannot be used. The message says what, where, and if possible the cure.
// what() gives it in English.
struct InputError : std::runtime_error {
  explicit InputError(Message said, std::vector<Remark> on_lines = {});

  Message message;
  std::vector<Remark> remarks;  // for an editor to mark
};

struct Cancelled : std::runtime_error {
  Cancelled() : std::runtime_error("stopped") {}
};

[[noreturn]] void refuse(const Message& message);
[[noreturn]] void refuse(MessageId id, std::initializer_list<Message::Given> arguments);
// Says "file:line: problem".
[[noreturn]] void refuse_at(const std::string& file, int line, const Message& problem);

}  // namespace warploom
