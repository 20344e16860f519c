// What the window has open, and the work that is running for it. It knows nothing of drawing.
// Every change starts a new run in the background; the last good one stays up until that is done.
#pragma once

#include "app/workspace/background.h"
#include "app/workspace/explorer.h"
#include "app/workspace/opened.h"

namespace warploom::app {

class Session {
 public:
  struct Setup {
    std::string model;
    RunOptions run;
    gpu::Compiler::Options compiler;
    gpu::WorkerOptions worker;
    uint64_t most_trace_bytes = 0;
  };

  // `wake` is called from other threads when poll() has something to do.
  Session(Setup setup, const std::function<void()>& wake);

  void open(const host::Path& path);
  void set(const Settings& changes);
  void set_model(const std::string& model);
  void set_as_written(bool as_written);
  void show_beneath(bool shows);
  void go_to_step(size_t index);
  void measure(const std::string& remote);
  void look_beneath();
  void disassemble();
  void cancel();

  // Edits are run at once, and reach the disk only on save().
  std::map<std::string, std::string> editable_files() const;
  void edit(const std::string& file, const std::string& text);
  void save();
  const std::map<std::string, std::string>& edits() const { return edits_; }
  void reload_if_changed();

  // Takes in what has finished, and starts what the selection now needs.
  void poll();
  // Null when nothing is running.
  const Progress* progress() const;

  // Null until a first run has finished.
  Explorer* explorer() const { return explorer_.get(); }
  const host::Path& path() const { return path_; }
  const Settings& settings() const { return setup_.run.changes; }
  const Setup& setup() const { return setup_; }
  bool shows_beneath() const { return shows_beneath_; }
  size_t step() const { return step_; }
  const std::string& problem() const { return problem_; }  // why the run on show is stale
  const std::string& gpu_problem() const { return gpu_problem_; }
  void dismiss_gpu_problem() { gpu_problem_.clear(); }
  const std::vector<std::string>& machine_listing() const { return listing_; }

  // The settings that have a measurement of the source as it now is, and the nearest of them.
  const std::vector<Settings>& recorded_settings() const { return recorded_settings_; }
  std::optional<Settings> nearest_recorded() const;

 private:
  struct Loaded;
  void run_again();
  void show(std::shared_ptr<const Run> run);

  Setup setup_;
  Runner runner_;
  host::Path path_;
  std::shared_ptr<const Loaded> loaded_;
  bool needs_loading_ = false;
  std::map<std::string, std::string> edits_;
  std::vector<Run> measured_;  // on a GPU, since the file was opened
  std::vector<Settings> recorded_settings_;
  std::unique_ptr<Explorer> explorer_;
  std::optional<Selection> wanted_;
  std::pair<uint64_t, uint64_t> asked_for_;  // the block and the tile block whose detail the run on show was to keep
  bool shows_beneath_ = false;
  bool wants_beneath_ = false;
  size_t step_ = 0;
  std::string problem_;
  std::string gpu_problem_;
  std::vector<std::string> listing_;
  std::shared_ptr<const Code> listed_;

  // Last, so that their threads end before what they use.
  Background simulation_;
  Background measurement_;
  Background disassembly_;
};

}  // namespace warploom::app
