// A buffer's contents from a file: NumPy's .npy and .npz, numbers as text, or else raw little-endian elements.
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
};

struct Data {
  std::vector<std::byte> bytes;  // in the buffer's type
  Message warning;               // if format 1 gives what the user may not have meant
};

// Throws InputError.
Data read_data(const std::string& name, std::string_view bytes, const DataRequest& request);

}  // namespace warploom::app
