// What the user's machine tells a program as it starts: its folders, its environment and its terminal.
// The engine may not include this. Front ends look these up and pass them in.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "sim/os/files.h"

namespace warploom::os {

Path program_folder();  // of the running executable
Path data_folder();     // holds assets/, scenarios/ and shaders/
Path cache_folder();
Path settings_folder();
Path downloads_folder();  // for what the user fetches for Warploom

std::optional<std::string> environment(const char* name);  // nothing if it is unset or empty
std::vector<Path> search_path();                           // the PATH's folders, but for relative ones

bool errors_go_to_a_terminal();

uint64_t memory_size();  // in bytes; a container may be allowed less than its machine has

}  // namespace warploom::os
