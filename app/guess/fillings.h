// The ways of filling a buffer that the launch form offers.
#pragma once

#include <string>
#include <vector>

#include "app/guess/draft.h"
#include "app/scenario/scenario.h"

namespace warploom::app {

struct Filling {
  MessageId name;
  std::string init;
  std::string size;  // that the buffer then needs
};

// A sparse matrix's or a graph's entries follow the buffer that already holds its starts, if there is one.
std::vector<Filling> fillings_for(const Draft::Argument& buffer, Draft draft);

// Where a PNG fills a buffer whose shape is made of constants, they take the picture's size.
void fit_to_pictures(Draft& draft, const FileReader& read);

}  // namespace warploom::app
