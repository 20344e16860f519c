// Arrays as NumPy saves them. Both give the elements row by row, in the buffer's type, and throw InputError.
#pragma once

#include <vector>

#include "app/scenario/data/data_file.h"

namespace warploom::app {

std::vector<std::byte> read_npy(const std::string& name, std::string_view bytes, const DataRequest& request);
std::vector<std::byte> read_npz(const std::string& name, std::string_view bytes, const DataRequest& request);

}  // namespace warploom::app
