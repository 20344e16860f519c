// The shape of a launch's clusters, which the kernel, its attributes and the launch may each name.
#pragma once

#include "app/cuda/modules.h"

namespace warploom::runtime {

std::optional<Dim3> required_cluster(const Function& function);
int largest_cluster(const Function& function);
// `asked` is the launch's own attribute. Both throw Failure.
Dim3 cluster_for(const Function& function, const std::optional<Dim3>& asked);
void require_launchable_cluster(const Profile& gpu, const Function& function, const LaunchShape& shape);
// How many the GPU holds at once.
int resident_clusters(const Profile& gpu, int blocks_per_sm, int size);

}  // namespace warploom::runtime
