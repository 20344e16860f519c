#include "gpu/compile/compiler.h"

#include <algorithm>

#include "gpu/compile/log.h"
#include "gpu/compile/nvrtc_request.h"
#include "gpu/compile/remote.h"
#include "sim/ptx/module.h"

namespace warploom::gpu {
namespace {

using os::Parcel;

void require_readable(const SourceFile& file) {
  if (file.name.starts_with('-') || file.name.find_first_of("\"\n") != std::string::npos)
    refuse("compile.bad_name"_id, {{"file", file.name}});
  if (const size_t at = file.text.find('\0'); at != std::string::npos)
    refuse_at(file.name, int(std::ranges::count(file.text.substr(0, at), '\n')) + 1, "compile.zero_byte"_id);
}

}  // namespace

bool has_tile_code(const CompileRequest& request) {
  return std::ranges::any_of(
      request.files, [](const SourceFile& file) { return file.text.find("__tile_global__") != std::string::npos; });
}

// Compilers run in the root folder, and name every file by its full path.
std::string with_portable_file_names(std::string ptx, const std::vector<std::string_view>& users_files) {
  replace_all(ptx, ptx::kToolkitMount, ptx::kToolkitFolder);
  for (size_t at = ptx.find(".file"); at != std::string::npos; at = ptx.find(".file", at + 1)) {
    const size_t first = ptx.find_first_of("\"\n", at) + 1;
    if (first == 0 || !std::string_view(ptx).substr(first - 1).starts_with("\"/")) continue;
    ptx.erase(first, ptx.find_first_not_of('/', first) - first);
    const std::string_view name = std::string_view(ptx).substr(first, ptx.find('"', first) - first);
    const bool is_escaped = name.find('\\') != std::string_view::npos;
    if (!is_escaped && std::ranges::none_of(users_files, [&](std::string_view it) { return it.ends_with(name); }))
      ptx.insert(first, ptx::kToolkitFolder);
  }
  return ptx;
}

Compiled Compiler::compile_ptx(const CompileRequest& request, Progress* progress) const try {
  const SourceFile& source = request.files.front();
  return {"ptxas", source.text, assemble(source.text, request.architecture, request.max_registers, false, progress)};
} catch (InputError& error) {
  for (Remark& remark : error.remarks) remark.file = request.files.front().name;
  throw;
}

Compiled Compiler::compile(const CompileRequest& request, Progress* progress) const {
  std::ranges::for_each(request.files, require_readable);
  const Parcel output =
      cache_.get(nvrtc_request_for(request), toolkit_.nvrtc, [&] { return answer(order_of(request), progress); });
  return {output.text("compiler"), output.text("ptx"),    output.text("cubin"),
          output.text("tile_ir"),  output.text("symbol"), with_usual_places(portable_log(output.text("log")))};
}

std::string Compiler::run_tool(const char* name, const std::string& input, const std::vector<std::string>& flags,
                               Progress* progress) const {
  Parcel order{{"tool", name}, {"input", input}};
  for (const std::string& flag : flags) order.add("flag", flag);
  return cache_.get(order, toolkit_.tool(name), [&] { return answer(order, progress); }).text("output");
}

std::string Compiler::assemble(const std::string& ptx, int architecture, int max_registers, bool as_written,
                               Progress* progress) const {
  // Code for exactly one architecture, as the tile compiler's is, must be assembled as that.
  const bool has_suffix = ptx.find(fmt::format(".target sm_{}a", architecture)) != std::string::npos;
  std::vector<std::string> flags{"-o", "output", fmt::format("-arch=sm_{}{}", architecture, has_suffix ? "a" : ""),
                                 as_written ? "-g" : "-lineinfo"};
  if (max_registers > 0) flags.push_back(fmt::format("--maxrregcount={}", max_registers));
  return run_tool("ptxas", ptx, flags, progress);
}

std::string Compiler::assemble_tiles(const std::string& tile_ir, int architecture, Progress* progress) const {
  return run_tool("tileiras", tile_ir, {"-o", "output", "--gpu-name", fmt::format("sm_{}", architecture), "--lineinfo"},
                  progress);
}

std::string Compiler::disassemble(const std::string& cubin, Progress* progress) const {
  return run_tool("nvdisasm", cubin, {"--print-code"}, progress);
}

}  // namespace warploom::gpu
