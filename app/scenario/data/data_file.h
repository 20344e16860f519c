// A buffer's contents from a file: NumPy's .npy and .npz, a PNG, numbers as text, or else raw little-endian elements.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sim/core/element.h"
#include "sim/core/message.h"

namespace warploom::app {

// What a scenario says about the buffer.
struct DataRequest {
  Element element = Element::f32;
  int format = 2;                           // of the scenario
  std::string buffer;                       // its name
  std::string array;                        // which of a .npz file's
  std::optional<bool> header;               // whether a table's first row of numbers names its columns
  std::optional<uint64_t> count;            // of elements
  uint64_t most_bytes = uint64_t{1} << 30;  // once unpacked
  std::vector<int64_t> shape;
  int channels = 0;             // to take from a picture
  bool has_characters = false;  // the file's letters are wanted, and not the numbers that they spell
};

struct Data {
  std::vector<std::byte> bytes;  // in the buffer's type
  Message warning;               // if these may not be what the user meant
  std::vector<int64_t> shape;    // of a picture
};

// One element for each byte of the text.
std::vector<std::byte> characters_as(Element element, std::string_view text);

// Throws InputError.
Data read_data(const std::string& name, std::string_view bytes, const DataRequest& request);

}  // namespace warploom::app
