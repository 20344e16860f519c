// Why some work failed, kept until it is shown.
#pragma once

#include "sim/core/error.h"

namespace warploom::app {

struct Problem {
  Message message;              // empty if there is none
  std::vector<Remark> remarks;  // the lines at fault
};

Problem problem_of(const std::exception& error);

}  // namespace warploom::app
