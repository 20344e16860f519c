// Where the user has got to in the debugger. Each wish is carried out in the background, in the order given, and what
// was last seen stays on show, whole and true of its own moment, until the next is ready.
#pragma once

#include "app/debug/tiles.h"
#include "app/session/background.h"

namespace warploom::app {

class Debugging {
 public:
  Debugging(const gpu::Compiler& compiler, const std::function<void()>& wake) : compiler_(compiler), background(wake) {}

  // `key` names all that the launch depends on. When it changes, we go back to the same line and round of the new one.
  void follow(const std::string& key, const std::function<debug::Subject()>& make);
  void forget();
  void poll();

  void step(debug::Stride stride, int way);
  void run_to_trap(int way);
  void go_to_warp(uint64_t block, int warp);
  void go_to_line(const std::string& file, int line);  // the next time that the warp runs it
  void go_to_pass(uint64_t block, int warp, int line, int pass);
  void go_to(const debug::Writing& writing);
  // `element_bytes` are those of the finding's buffer, if it has one.
  void go_to(const Finding& finding, int element_bytes);
  void choose_call(size_t call);
  void choose_thread(int thread) { seen_.thread = thread; }

  void ask(const debug::Question& question);
  void ask(const std::string& element);
  // With `goes_there`, it also goes to the last write.
  void ask(size_t buffer, uint64_t index, bool goes_there = false);
  void drop_question();

  // Call refresh() after changing the watches.
  std::vector<std::string> watches;
  debug::Traps traps;
  void refresh();
  void toggle_breakpoint(const std::string& file, int line);

  // Starts the debugger, if nothing has yet. Null until there is something to see.
  const debug::Sight* sight();
  const debug::Sight* sight_before() const { return before_.get(); }
  const debug::History* history();
  int thread() const { return seen_.thread; }
  const Message& notice() const { return seen_.notice; }  // why we stopped here, or could not go on
  Message problem() const;                                // why there is nothing to see

 private:
  struct Seen {
    std::shared_ptr<const debug::Sight> sight;
    std::shared_ptr<const debug::History> history;
    std::optional<debug::Bookmark> bookmark;
    int thread = 0;
    Message notice;
  };
  struct Desk;
  using Errand = std::function<void(Desk&)>;

  void add(Errand errand);
  void catch_up();

  const gpu::Compiler& compiler_;
  std::string key_;
  std::shared_ptr<Desk> desk_;  // only the background's thread touches it
  std::vector<Errand> errands_;
  // For a new launch, once someone looks: to go back to where we were, and to ask again.
  Errand return_;
  Errand question_;
  bool is_new_ = false;
  bool wants_sight_ = false;
  Seen seen_;
  std::shared_ptr<const debug::Sight> before_;
  Message problem_;

 public:
  Background background;  // last, so that its thread ends first
};

}  // namespace warploom::app
