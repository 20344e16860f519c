// Serves a site's files, and compiles for its page. It runs nothing that it is sent, and keeps none of it.
// gpu/compile/remote.h has what the two say to each other.
#pragma once

#include <functional>
#include <string>

#include "app/serve/limits.h"
#include "sim/core/progress.h"
#include "sim/os/files.h"

namespace warploom::serve {

struct Options {
  os::Path site;
  std::string address = "127.0.0.1";
  int port = 8080;    // 0 for any that is free
  std::string token;  // with none, only this computer is answered
  Limits limits;
};

// Calls `announce` with the port once it is listening, and returns when `life` is cancelled. Throws InputError.
void run_server(const Options& options, const Progress& life, const std::function<void(int port)>& announce);

}  // namespace warploom::serve
