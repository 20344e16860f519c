// PNG files, read with libpng. Samples come as the file has them: nothing is corrected for gamma or a colour profile.
#pragma once

#include "app/scenario/data/data_file.h"

namespace warploom::app {

// Whether a scenario of this format takes the file for a picture.
bool is_picture(const std::string& name, std::string_view bytes, int format);

struct PictureSize {
  int64_t rows = 0;
  int64_t columns = 0;
  int channels = 1;  // grey; grey and alpha; RGB; or RGBA
};

// Both throw InputError.
PictureSize size_of_picture(const std::string& name, std::string_view bytes);
// With the channels that the request names, or that its count or shape needs, or else the file's own.
Data read_picture(const std::string& name, std::string_view bytes, const DataRequest& request);

// By the weights of ITU-R BT.601.
constexpr int64_t grey_of(int64_t red, int64_t green, int64_t blue) {
  return (299 * red + 587 * green + 114 * blue + 500) / 1000;
}

}  // namespace warploom::app
