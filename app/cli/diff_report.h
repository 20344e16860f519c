// What `warploom diff` prints for people.
#pragma once

#include "app/run/change_limits.h"
#include "app/text/language.h"

namespace warploom::app {

std::string report_on(const Changes& changes, const std::vector<JudgedLimit>& limits, Language language);

}  // namespace warploom::app
