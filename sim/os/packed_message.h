// A Message as bytes, so that a child process can say it in the parent's language.
#pragma once

#include <string>
#include <string_view>

#include "sim/core/message.h"

namespace warploom::os {

std::string packed(const Message& message);
// Throws InputError if the bytes are not a message.
Message unpack_message(std::string_view bytes);

}  // namespace warploom::os
