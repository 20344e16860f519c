// One run of a whole program, with its sources. Nothing here ever runs host code.
#pragma once

#include <map>

#include "app/files/trace_file.h"
#include "app/scenario/expression.h"
#include "sim/trace/record.h"

namespace warploom::app {

// The same program, built again and run on a real GPU.
struct MeasuredProgram {
  std::string device;
  runtime::Record record;         // its events, totals, output and kernels' times. It has no cycles and no findings
  std::vector<int> twins;         // for each simulated event, the same call among these, or HostEvent::kNone
  double start_microseconds = 0;  // that CUDA took to start, before the timeline begins

  const runtime::HostEvent* twin_of(size_t event) const {
    return twins[event] == runtime::HostEvent::kNone ? nullptr : &record.events[twins[event]];
  }
};

struct ProgramTrace {
  std::string name;                          // of its first source
  std::map<std::string, std::string> files;  // its sources and their own headers, as events and findings name them
  std::vector<std::string> defines;
  bool has_own_flags = false;  // nvcc was given some
  std::string compiler;        // "nvcc 13.4"
  std::string log;             // its warnings
  Profile gpu;
  runtime::Record record;
  std::optional<MeasuredProgram> measured;

  // The host's and the kernels' together, ranked.
  std::vector<Finding> findings() const;
  // Null unless that launch was kept. It may still have a `problem`.
  const runtime::KeptLaunch* kept(uint64_t launch) const;
  // What to offer in place of one that was not: the latest usable one of its kernel up to it. May be null.
  const runtime::KeptLaunch* nearest_kept(const runtime::HostEvent& launch) const;
};

// Whether the device was busy with it.
bool is_work(const runtime::HostEvent& event);

// Times are in microseconds. docs/programs.md lists the names.
Settings figures_of(const runtime::Record& record);
Settings figures_of(const MeasuredProgram& measured);
// The simulated ones, and a real GPU's as "measured.NAME".
Settings figures_of(const ProgramTrace& trace);

// Whether a .wlt file holds a whole program, and not a scenario's runs. False for any other file.
bool is_program_trace(const os::Path& path);
// Both throw InputError.
void save_program(const os::Path& path, const ProgramTrace& trace);
ProgramTrace load_program(const os::Path& path, uint64_t most_bytes = kLargestTrace);

}  // namespace warploom::app
