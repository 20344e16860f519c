// Where a buffer lies in L2 is the driver's choice, and the model can only guess it.
#pragma once

#include "app/run/code.h"
#include "sim/launch/options.h"

namespace warploom::app {

// A tiny launch may find all its data in the near half of L2, or all of it in the far half. This times both, and
// widens the range of the trace's probed cycles to hold them. A larger launch meets both halves, and is left alone.
void allow_for_placement(const Code& code, const Inputs& inputs, const Profile& gpu, const launch::Options& options,
                         Trace& trace);

}  // namespace warploom::app
