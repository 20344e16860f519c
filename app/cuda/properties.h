// What the simulated GPU says of itself. Features that the simulator lacks are reported as absent.
#pragma once

#include <driver_types.h>

#include <optional>

#include "sim/device/profile.h"

namespace warploom::runtime {

uint64_t memory_bytes_of(const Profile& gpu);
cudaDeviceProp properties_of(const Profile& gpu);
// Nothing if there is no such attribute.
std::optional<int> attribute_of(const Profile& gpu, cudaDeviceAttr attribute);

}  // namespace warploom::runtime
