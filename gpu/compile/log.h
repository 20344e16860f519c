// Reads what NVIDIA's compilers print. Their words stay as they are, and only the places are taken out.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "sim/core/error.h"

namespace warploom::gpu {

void replace_all(std::string& text, std::string_view from, std::string_view to);

// With the toolkit's headers named as they are in PTX.
std::string portable_log(std::string log);

// NVRTC writes "pick.cu(6): error: ..."; editors know "pick.cu:6: error: ...".
std::string with_usual_places(std::string_view log);

// The errors in NVRTC's log, each as "error: ...". One inside a header of the toolkit is put on the user's line that
// led there, if the log names it.
std::vector<Remark> nvrtc_errors(std::string_view log);

// The errors in what ptxas said, on the lines of the PTX, which is called `file`.
std::vector<Remark> ptxas_errors(std::string_view log, const std::string& file);

// The same on the lines that the PTX was compiled from, for those that can be traced.
std::vector<Remark> ptxas_errors_in_source(std::string_view log, std::string_view ptx);

}  // namespace warploom::gpu
