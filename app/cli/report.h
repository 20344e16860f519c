// The report that `warploom run` prints for people.
#pragma once

#include <string>

#include "app/run/run.h"

namespace warploom::app {

std::string report_on(const Run& run, Language language);

}  // namespace warploom::app
