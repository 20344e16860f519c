#include "gpu/compile/nvrtc_request.h"

#include <algorithm>

#include "gpu/compile/specific_target.h"
#include "gpu/compile/stand_ins.h"

namespace warploom::gpu {
namespace {

// A scenario has no flags, so its source decides.
bool is_specific(const CompileRequest& request) {
  return request.architecture >= 90 &&
         std::ranges::any_of(request.files, [](const SourceFile& it) { return mentions_specific_target(it.text); });
}

}  // namespace

os::Parcel nvrtc_request_for(const CompileRequest& request) {
  os::Parcel parcel{{"instance", request.instance}};
  const std::vector<SourceFile> driver = driver_header_for(request.files);
  for (const auto* files : {&request.files, &driver, &stand_in_headers()}) {
    for (const SourceFile& file : *files) {
      if (std::ranges::count(parcel.list("name"), file.name) > 0) continue;
      parcel.add("name", file.name);
      parcel.add("text", file.text);
    }
  }
  parcel.add("option", fmt::format("-arch=sm_{}{}", request.architecture, is_specific(request) ? "a" : ""));
  parcel.add("option", request.as_written ? "-G" : "-lineinfo");
  parcel.add("option", "-std=c++20");
  parcel.add("option", fmt::format("--pre-include={}", kPreludeName));
  if (has_tile_code(request)) {
    parcel.add("option", "-enable-tile");
    parcel.add("option", "-diag-suppress=1444");  // the toolkit's own headers use types that it has deprecated
  }
  if (request.max_registers > 0) parcel.add("option", fmt::format("--maxrregcount={}", request.max_registers));
  for (const std::string& define : request.defines) parcel.add("option", "-D" + define);
  return parcel;
}

}  // namespace warploom::gpu
