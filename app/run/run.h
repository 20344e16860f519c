// All that is known about one scenario at one setting of its parameters. It is plain data, which
// reports, views and trace files share.
#pragma once

#include <memory>
#include <optional>

#include "app/run/code.h"
#include "app/run/outputs.h"
#include "sim/analysis/compare.h"
#include "sim/device/profile.h"

namespace warploom::app {

struct Side {
  std::shared_ptr<const Code> code;
  Trace trace;
  std::string date;          // of a measurement
  bool is_recorded = false;  // it came from a file

  const Kernel* kernel() const { return code->threads.get(); }
};

// One launch, as far as it has been simulated and measured.
struct Sides {
  struct Array {
    std::string name;
    Element element = Element::f32;
    uint64_t count = 0;
    std::vector<int64_t> shape;
  };

  std::string fingerprint;  // of its Job
  std::vector<Array> arrays;
  std::shared_ptr<const Side> simulated;
  std::shared_ptr<const Side> measured;
  std::shared_ptr<const Outputs> outputs;  // as simulated. Only a run with detail keeps them, and no file does

  // The code that both sides ran, if they ran the same.
  const Kernel* common_kernel() const;
  std::optional<analysis::Comparison> comparison() const;
};

// How one buffer compares between a kernel and its tile twin, as simulated.
struct TwinBuffer {
  std::string name;
  bool agrees = true;
  uint64_t worst_index = 0;
  double threads_value = 0;
  double tiles_value = 0;
};

// What the tile compiler chose for one architecture.
struct TileChoice {
  int architecture = 0;
  int threads = 0;
  int registers = 0;
  int shared_bytes = 0;
  bool uses_tma = false;
  bool uses_tensor_cores = false;
  Message problem;  // instead of the rest
};

struct Run {
  std::shared_ptr<const Scenario> scenario;
  Settings settings;
  Profile gpu;
  Sides main;

  std::optional<Sides> twin;
  Message twin_problem;  // why a scenario that has one has no results for it
  std::vector<TwinBuffer> twin_buffers;

  // The tile kernel, be it the main one or the twin, as the threads that its compiler made of it.
  std::optional<Sides> beneath;
  Message beneath_problem;
  std::vector<TileChoice> choices;

  // In a recording: code that its lesson needs and that no GPU ran, such as the debugger's.
  std::vector<std::shared_ptr<const Code>> spare_codes;

  std::vector<Message> warnings;  // about the scenario's data files; not saved

  const Sides* tiles() const;
  std::vector<Finding> findings() const;
};

std::vector<std::shared_ptr<const Code>> spare_codes_in(const std::vector<Run>& recorded);

// Gives a run the measurements of any recorded run that had the same source and inputs.
void add_recording(Run& run, const std::vector<Run>& recorded);

}  // namespace warploom::app
