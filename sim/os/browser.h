// What only the build for a browser has.
#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <string>

#include "sim/core/error.h"
#include "sim/os/files.h"

namespace warploom::os {

struct WebRequest {
  std::string address;  // from the page's own folder
  std::optional<std::string> posted;
  std::string type;  // of what is posted
};

struct WebAnswer {
  int status = 0;  // HTTP's, or 0 if nothing answered
  std::string body;
};

// On a Sideline, the page goes on while these wait. Anywhere else, fetch() holds it up and rest() does not wait.
WebAnswer fetch(const WebRequest& request);
void rest(std::chrono::milliseconds time);

// A file that the site has could not be fetched.
struct NotFetched : InputError {
  using InputError::InputError;
};

// A page's files are in its memory. `bring` hears of each before it is read, and so can put it there late.
void before_reading(std::function<void(const Path&)> bring);

// The same as write_file(), which also hands the user a copy of a file that is neither a setting nor in the cache.
void write_quietly(const Path& path, std::string_view bytes);

// Takes over text that JavaScript has made with stringToNewUTF8().
std::string text_from_script(char* text);

}  // namespace warploom::os
