// What makes a scenario a lesson: steps to look at, and claims to hold it to. docs/lessons.md describes the file.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "app/scenario/expression.h"
#include "app/scenario/view_kind.h"
#include "app/text/language.h"

namespace warploom::app {

// A setting of the parameters. If it has a name, any step or claim can quote its figures.
struct Case {
  std::string name;
  Words label;
  std::string model;  // empty for the one in use
  Settings settings;
  std::map<std::string, Expression> from_gpu;  // further settings, such as "gpu.sms"
};

// It is asked with the pictures hidden. The step's own words are the answer.
struct Prediction {
  Words question;
  std::vector<Words> choices;   // none for an open question
  std::optional<size_t> right;  // among them
};

// One figure, as a bar for each of several cases.
struct Chart {
  Words title;
  Expression figure;
  std::vector<std::string> cases;
};

// One thing to see: a few words, and the settings and selection that they talk about.
struct TourStep : Case {
  Words words;
  std::optional<Prediction> prediction;
  std::optional<Chart> chart;

  ViewKind view = ViewKind::overview;
  std::optional<std::string> unknown_view;  // a lesson that names one opens on the overview, but fails its proof
  uint64_t block = 0;
  int warp = 0;
  int line = 0;
  int round = 0;      // which time the warp comes to the line, from 1; 0 leaves that open
  int tile_line = 0;  // if set, `block` is a tile block, and the threads follow this line of the tile kernel
  std::optional<double> cycle;
  std::vector<std::string> watches;  // for the debugger
  std::string element;               // whose history to show
  size_t colour_by = 0;              // block, warp or lane
  size_t follows = 0;                // block, warp or thread, in the Arrays and Flow views
  int lane = 0;
  std::string picture;          // the one of its view to show in Present mode
  bool shows_measured = false;  // in a view with room for only one side
  bool shows_beneath = false;   // the tile compiler's threads
};

struct Claim {
  Expression test;
  bool is_of_measurement = false;  // its figures are then the GPU's, and not the simulation's
  bool is_of_both = false;         // the same is claimed of the other side
};

// The {expressions} of a text, and the plain text between them. {{ and }} stand for braces.
struct Piece {
  std::string text;
  bool is_expression = false;
};
std::vector<Piece> pieces_of(std::string_view text);

class Table;
struct Scenario;

// "Text", or { en = "Text", zh = "文本" }.
Words read_words(Table& table, std::string_view key);
// Reads all of the above into a scenario that already has its parameters.
void read_lesson(Table& table, Scenario& scenario);

}  // namespace warploom::app
