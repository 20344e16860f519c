// A class's marks, in each form that a teacher takes them away in. docs/marking.md describes them.
#pragma once

#include "app/marking/submission.h"
#include "app/marking/task.h"
#include "app/marking/verdict.h"

namespace warploom::app {

struct Marked {
  Submission submission;
  Mark mark;
};

struct Points {
  double earned = 0;
  double possible = 0;
};
Points points_of(const Mark& mark);

// For scripts, so always in English.
std::string results_csv(const std::vector<Marked>& all);

std::string gradebook_csv(const std::vector<Marked>& all, const Rules& rules, Language language);
std::string gradescope_json(const Marked& marked, Language language);
std::string feedback_page(const Marked& marked, const Words& title, Language language);
// One for each student. They are safe on any system, and differ even where case does not count.
std::vector<std::string> feedback_names(const std::vector<Marked>& all);

}  // namespace warploom::app
