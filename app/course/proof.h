// Holds a lesson to what it says.
#pragma once

#include "app/course/quoting.h"

namespace warploom::app {

struct Tested {
  bool holds = false;
  Message text;
};

// Tests each claim. Also, that every figure in the steps is known, that every line and view they select exists, and
// that each setting has a recording and a twin which agree with its simulation. Throws what Runner does.
std::vector<Tested> prove(const CaseRunner& cases);

}  // namespace warploom::app
