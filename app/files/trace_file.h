// .wlt files: a scenario, its sources, what they compiled to, and any number of its runs.
// docs/files.md describes the format.
#pragma once

#include <vector>

#include "app/run/run.h"

namespace warploom::app {

// Tight packing takes seconds, and is as quick to unpack.
enum class Packing : uint8_t { quick, tight };

// The runs must all be of one scenario.
std::string pack_runs(const std::vector<Run>& runs, Packing packing = Packing::quick);
// Throws InputError if the bytes are cut, damaged or of a newer format. There is at least one run.
std::vector<Run> unpack_runs(const std::string& name, std::string_view bytes, uint64_t most_bytes);

inline constexpr uint64_t kLargestTrace = uint64_t{1} << 30;  // after decompression

void save_runs(const os::Path& path, const std::vector<Run>& runs);
std::vector<Run> load_runs(const os::Path& path, uint64_t most_bytes = kLargestTrace);

bool is_trace_file(const os::Path& path);

// Where a scenario's hardware recordings are kept.
os::Path recording_path(const os::Path& scenario);

}  // namespace warploom::app
