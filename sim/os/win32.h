// What the files for Windows share. Its calls take UTF-16, and all our text is UTF-8.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "sim/core/message.h"

namespace warploom::os {

std::wstring wide(std::string_view text);
std::string narrow(std::wstring_view text);

// Why this thread's last call failed.
Message last_reason();

// It is null, and not INVALID_HANDLE_VALUE, if the call that gave it failed.
class Handle {
 public:
  Handle() = default;
  explicit Handle(void* handle);

  explicit operator bool() const { return handle_ != nullptr; }
  void* get() const { return handle_.get(); }

 private:
  struct Close {
    void operator()(void* handle) const;
  };
  std::unique_ptr<void, Close> handle_;
};

}  // namespace warploom::os
