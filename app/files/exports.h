// A run in other tools' formats.
#pragma once

#include <string>
#include <string_view>

#include "app/run/change_limits.h"
#include "app/run/run.h"

namespace warploom::app {

// The JSON report of docs/commands.md.
std::string to_json(const Run& run);

// The same for `warploom diff`.
std::string to_json(const Changes& changes, const std::vector<JudgedLimit>& limits);

// Each side's warps on their SMs, in the trace-event format that Perfetto opens.
std::string to_perfetto(const Run& run);

// A row for each side and source line.
std::string to_csv(const Run& run);

// One buffer, for NumPy.
std::string to_npy(const Sides::Array& array, std::span<const std::byte> bytes);

// Quoted, and such that no spreadsheet takes it for a formula.
std::string csv_text(std::string_view text);

}  // namespace warploom::app
