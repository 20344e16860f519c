// What the window has open, and the work that is running for it. It knows nothing of drawing.
// Every change starts a new run in the background; the last good one stays up until that is done.
#pragma once

#include "app/installed/installed.h"
#include "app/marking/verdict.h"
#include "app/run/sweep.h"
#include "app/session/debugging.h"
#include "app/session/outcome.h"
#include "app/session/recovery.h"
#include "app/session/sought.h"

namespace warploom::app {

class Session {
 public:
  struct Setup {
    std::string model;
    RunOptions run;
    gpu::Compiler::Options compiler = installed_compiler_options();
    gpu::WorkerOptions worker = installed_worker_options();
    uint64_t most_trace_bytes = 0;
    os::Path recovery_folder;  // for copies of unsaved edits; with none, there are none
  };

  // `wake` is called from other threads when poll() has something to do.
  Session(const Setup& setup, const std::function<void()>& wake);

  void open(Document document, size_t step = 0);
  void set(const Settings& changes);
  void set_model(const std::string& model);
  void set_as_written(bool as_written);
  // `where` is then selected among the threads on show.
  void show_beneath(bool shows, const std::optional<Selection>& where = {});
  void look_beneath();
  void go_to_step(size_t index);
  // The run on show, or else the same at each of these settings.
  void measure(const std::string& remote, const std::vector<Settings>& instead = {});
  void cancel();

  // Edits are run at once, and reach the disk only on save().
  const Document& document() const { return wish_.document; }
  const std::map<std::string, std::string>& editable_files() const { return editable_; }
  void edit(const std::string& file, const std::string& text);
  Message save();  // as Document::save_edits()
  // For a file that was changed elsewhere: lets the next save() replace it, or gives up the edits to it.
  void prefer_edits(const std::string& file);
  void drop_edits(const std::string& file);
  void reload_if_changed();

  // The launch of a bare source; null for any other file. The functions that change it throw InputError.
  const Draft* draft() const;
  void set_draft(Draft draft);
  void choose_kernel(const std::string& kernel);
  void save_scenario(const os::Path& path);

  // Takes in what has finished, and starts what the selection now needs.
  void poll();
  // Null when nothing is running.
  const Progress* progress() const;

  // Null until a first run has finished.
  Explorer* explorer() const { return explorer_.get(); }
  const Outcome& outcome() const { return shown_; }
  const Settings& settings() const { return wish_.options.changes; }
  const std::string& model() const { return wish_.model; }  // empty for the file's own
  bool is_as_written() const { return wish_.options.as_written; }
  bool shows_beneath() const { return shows_beneath_; }
  const Message& problem() const { return problem_.message; }  // why the run on show is stale
  const std::vector<Remark>& remarks() const { return problem_.remarks; }
  const Message& gpu_problem() const { return gpu_problem_; }
  void dismiss_gpu_problem() { gpu_problem_ = {}; }
  std::optional<Settings> nearest_recorded() const;

  size_t step() const { return wish_.step; }
  // Gives a step once, when its run has come on show.
  const TourStep* take_arrival() { return std::exchange(arrival_, nullptr); }

  // A whole program is native code, so run_program() is only ever called at the user's request.
  bool can_run_program() const { return has_main_; }
  void run_program(uint64_t launch_to_keep = 0);
  const ProgramTrace* program() const;
  // One that the program kept; 0 goes back to the file's own launch.
  void show_launch(uint64_t launch);
  void save_launch(const os::Path& folder);

  // These need a run on show, and start their work when they are first asked.
  Awaited<std::vector<std::string>> machine_listing();
  Awaited<Sweep> sweep_of(const std::string& parameter);
  Awaited<Verdict> verdict();  // of a submission to a task
  Debugging& debugging() { return debugging_; }

  // A run to compare with. It outlives the file that it came from.
  std::shared_ptr<Explorer> baseline;
  Recovery recovery;

 private:
  void run_again();
  void load_again();
  void note_change_of_source();
  void read_texts();
  bool source_has_main() const;
  void show(const Outcome& outcome, bool goes_to_step);
  void follow_with_debugger();
  void arrive_at(const TourStep& step);

  Setup setup_;
  Runner runner_;
  Wish wish_;
  Outcome shown_;
  std::shared_ptr<const Loaded> loaded_;  // the latest, even if its run failed
  std::map<std::string, std::string> editable_;
  std::unique_ptr<Explorer> explorer_;
  const TourStep* arrival_ = nullptr;
  bool shows_beneath_ = false;
  std::optional<Selection> next_selection_;
  Problem problem_;
  Message gpu_problem_;
  bool has_main_ = false;
  uint64_t edition_ = 0;  // goes up when the files or the measurements on show change

  // Last, so that their threads end before what they use.
  Background simulation_;
  Background measurement_;
  Background program_;
  Sought<std::vector<std::string>> listing_;
  Sought<Sweep> sweep_;
  Sought<Verdict> verdict_;
  Debugging debugging_;
  const std::array<Background*, 7> all_work_{
      &program_,          &measurement_,        &simulation_,          &listing_.background,
      &sweep_.background, &verdict_.background, &debugging_.background};
};

}  // namespace warploom::app
