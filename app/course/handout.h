// A lesson, a lecture or a single run as one web page that needs no network and no script.
#pragma once

#include "app/course/quoting.h"

namespace warploom::app {

class Handout {
 public:
  Handout(const Words& title, const Words& summary, Language language);

  void add_heading(const Words& heading);
  // Pictures are the bytes of PNG files. An empty one is left out.
  void add_step(const TourStep& step, const Run& run, const Quoted& quoted, std::string_view picture);
  void add_run(const Run& run, std::span<const std::string> pictures);

  std::string page() const;

 private:
  std::string say(const Words& words) const;
  std::string say(const Message& message) const;
  std::string sources(const Run& run, int line, int tile_line);
  std::string figures(const Run& run) const;
  std::string findings(const Run& run) const;

  Words title_;
  Language language_;
  std::string body_;
  int steps_ = 0;
  std::vector<std::string> last_listed_;  // the sources that the reader has just seen in full
};

}  // namespace warploom::app
