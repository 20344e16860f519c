// A task as students get it: they can mark their own work with it, but cannot read the answer as C++.
#pragma once

#include "app/marking/marker.h"

namespace warploom::app {

// The task with its answer as PTX, its data, and its starter with the headers that that includes. They are given
// by their paths from the task's folder. Throws InputError.
std::map<std::string, std::string> files_to_hand_out(const Marker& marker);

}  // namespace warploom::app
