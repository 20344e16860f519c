// Every way into this folder, on Windows. Each points to WSL 2.
#include "app/native/real_gpu.h"
#include "app/native/stand_in.h"

namespace warploom::runtime {
namespace {

[[noreturn]] void refuse_program() { refuse("windows.programs_need_linux"_id); }

}  // namespace

bool is_executable(const os::Path& path) { return path.extension() == ".exe"; }

Built build(const BuildRequest& /*request*/, int /*architecture*/, const gpu::Toolkit& /*toolkit*/,
            Progress* /*progress*/) {
  refuse_program();
}

Record serve(const Built& /*built*/, const Invocation& /*invocation*/, const Options& /*options*/,
             const Profile& /*gpu*/, const gpu::Compiler& /*compiler*/) {
  refuse_program();
}

Watched watch(const Built& /*built*/, const Invocation& /*invocation*/, const Progress* /*progress*/) {
  refuse_program();
}

os::Path stand_in_toolkit(const gpu::Toolkit& /*toolkit*/, const os::Path& /*cache*/) { refuse_program(); }

StoodIn stand_in_for_nvcc(const Words& /*words*/, int /*architecture*/, const gpu::Toolkit& /*toolkit*/,
                          const os::Path& /*cache*/, Progress* /*progress*/) {
  refuse_program();
}

}  // namespace warploom::runtime
