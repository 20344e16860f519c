#include "sim/core/error.h"

namespace warploom {

InputError::InputError(Message said, std::vector<Remark> on_lines)
    : std::runtime_error(said.english()), message(std::move(said)), remarks(std::move(on_lines)) {}

void refuse(const Message& message) { throw InputError(message); }

void refuse(MessageId id, std::initializer_list<Message::Given> arguments) { refuse(Message(id, arguments)); }

void refuse_at(const std::string& file, int line, const Message& problem) {
  throw InputError({"text.at_line"_id, {{"file", file}, {"line", line}, {"problem", problem}}},
                   {{file, line, problem}});
}

}  // namespace warploom
