// Where the user wrote something: on a line of a file, or else somewhere with a name, such as an option.
#pragma once

#include <string>

#include "sim/core/message.h"

namespace warploom::app {

class Where {
 public:
  Where() = default;
  Where(std::string file, int line) : file_(std::move(file)), line_(line) {}
  Where(const char* option) : name_(Message::as_is(option)) {}
  explicit Where(Message name) : name_(std::move(name)) {}

  // Throws InputError, which starts with the place. For a line of a file it has a remark.
  [[noreturn]] void refuse(const Message& problem) const;

 private:
  std::string file_;
  int line_ = 0;
  Message name_;
};

}  // namespace warploom::app
