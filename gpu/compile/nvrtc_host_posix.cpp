#include "gpu/compile/log.h"
#include "gpu/compile/nvrtc_host.h"
#include "sim/os/process.h"
#include "sim/ptx/module.h"

namespace warploom::gpu {

os::Parcel ask_nvrtc_host(os::Parcel request, const Toolkit& toolkit, const Compiler::Options& options,
                          const Progress* progress) {
  request["headers"] = toolkit.headers;
  request.put("is_confined", options.is_confined);
  for (const std::string& folder : toolkit.include_folders)
    request.add("option", fmt::format("-I{}{}", ptx::kToolkitMount, folder));
  // NVRTC looks for its own second library by name alone.
  os::Process child({toolkit.nvrtc_host, toolkit.nvrtc},
                    {options.memory_bytes, "/", {}, progress, toolkit.nvrtc.parent_path(), options.seconds});
  child.write(request.pack());
  os::Parcel answer = os::Parcel::read([&](size_t bytes) { return child.read(bytes); });
  // For a stranger, a file that cannot be opened is as good as not there.
  if (options.is_confined) replace_all(answer["log"], ": Permission denied", "");
  return answer;
}

}  // namespace warploom::gpu
