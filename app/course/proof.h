// Holds a lesson to what it says.
#pragma once

#include "app/course/quoting.h"

namespace warploom::app {

struct Tested {
  bool holds = false;
  Message text;
};

// Tests each claim. Also, that every figure in the steps is known, that every line, element and view they select
// exists, and that each setting's recording and twin agree with its simulation. Only a lesson that says something about
// a real GPU must have a recording. Throws what Runner does.
std::vector<Tested> prove(const CaseRunner& cases);

}  // namespace warploom::app
