// Device memory starts with no value. These follow which of its bytes copies and fills have given one, and name the
// host's part when one that has none is used. Checked launches follow their own bytes.
#pragma once

#include "app/cuda/end.h"
#include "app/cuda/keeper.h"

namespace warploom::runtime {

// A fill has no source. What is unwritten in a copy's source becomes so in its destination.
void follow_written_bytes(const End& to, const End* from);

// Of a copy from the device to the host.
void check_written_output(Runtime& runtime, const End& from);
// Only if the launch has been found to use such a value. It comes before the buffer learns of the launch's writes.
void check_written_input(Runtime& runtime, const Ran& ran, const Trace& trace, const Buffer& buffer, const Use& use);

}  // namespace warploom::runtime
