// Made-up inputs that look like real ones. Each element follows from its index alone.
#pragma once

#include <cstdint>

namespace warploom::app {

// Whole numbers that start near 0 and never fall. They rise by 4 on average, in some stretches faster than in others.
int64_t sorted_at(int64_t index, int64_t seed);

// The ASCII code of a letter of English prose, which repeats.
int64_t text_at(int64_t index);

// From 0 to 255: a house on a hill, row by row. The channels are grey; grey and alpha; RGB; or RGBA.
int64_t image_at(int64_t index, int64_t rows, int64_t columns, int64_t channels);

}  // namespace warploom::app
