// Runs one cluster: each of its blocks in turn as far as it can go, for as long as any has news for another.
#pragma once

#include "sim/exec/scheduler.h"

namespace warploom::exec {

// Never returns Outcome::stuck: a cluster that is ends the launch, with a finding that says what it waits for.
Outcome run_cluster(Cluster& cluster);

}  // namespace warploom::exec
