// Device code that a program loads while it runs: PTX, Tile IR, a cubin, or a fat binary. None says how long it is
// but by its own contents.
#pragma once

#include "app/cuda/fat_binary.h"
#include "app/cuda/runtime.h"

namespace warploom::runtime {

// Up to its zero byte. Throws Failure.
std::string take_text(Runtime& runtime, Address from);

// Tells which PTX the cubin at that address was made from. A cubin's own copy, if it has one, lacks the source's lines.
void hand_over(Runtime& runtime, Address cubin, std::string ptx);

// PTX is assembled now, as the driver would do it. `max_registers` is 0 for no limit. Throws Failure and InputError.
DeviceCode read_image(Runtime& runtime, Address image, int max_registers);

}  // namespace warploom::runtime
