// NVIDIA's compilers, each run as a child process with limits, and behind a cache. None needs a GPU.
// All throw InputError, with the compiler's own words where it had any, and a remark for each error on a line.
#pragma once

#include <string>
#include <vector>

#include "gpu/compile/cache.h"
#include "gpu/compile/toolkit.h"
#include "sim/core/progress.h"

namespace warploom::gpu {

// The input may be fine, but this machine lacks the compiler for it.
struct ToolMissing : InputError {
  using InputError::InputError;
};

// The input may be fine, but the compiler crashed or stalled.
struct ToolFailed : InputError {
  using InputError::InputError;
};

struct SourceFile {
  std::string name;
  std::string text;
  bool operator==(const SourceFile&) const = default;
};

struct CompileRequest {
  std::vector<SourceFile> files;  // the source, then its own headers by the names that include them
  int architecture = 0;
  std::string instance;  // of a template, such as "pick<float>"
  std::vector<std::string> defines;
  int max_registers = 0;
  bool as_written = false;
  bool operator==(const CompileRequest&) const = default;
};

bool has_tile_code(const CompileRequest& request);

struct Compiled {
  std::string compiler;  // "NVRTC 13.4"
  std::string ptx;
  std::string cubin;
  std::string tile_ir;  // empty unless the source has Tile C++
  std::string instance_symbol;
  std::string log;
};

struct NvrtcFacts {
  std::string name;                // "NVRTC 13.4"
  int version = 0;                 // 13040, as the driver counts
  std::vector<int> architectures;  // that it compiles for, oldest first
};

class Compiler {
 public:
  struct Options {
    bool prepares = false;  // mark what is made as able to serve on other machines
    double seconds = 60;    // of processor time
    uint64_t memory_bytes = uint64_t{4} << 30;
    os::Path cache;  // with none, nothing is kept
    // For a stranger's source, on Linux: the compilers can open none of this machine's files but the toolkit's.
    bool is_confined = false;
  };

  Compiler(Toolkit toolkit, const Options& options)
      : toolkit_(std::move(toolkit)), options_(options), cache_(options.cache, options.prepares) {}

  Compiled compile(const CompileRequest& request, Progress* progress) const;
  Compiled compile_ptx(const CompileRequest& request, Progress* progress) const;  // for a source that is PTX
  // `max_registers` is 0 for no limit.
  std::string assemble(const std::string& ptx, int architecture, int max_registers, bool as_written,
                       Progress* progress) const;
  std::string assemble_tiles(const std::string& tile_ir, int architecture, Progress* progress) const;
  std::string disassemble(const std::string& cubin, Progress* progress) const;
  NvrtcFacts facts() const;

  // What the compilers make of an order, with no cache. remote.h says what an order is.
  os::Parcel answer(const os::Parcel& order, Progress* progress) const;

  const Toolkit& toolkit() const { return toolkit_; }

 private:
  std::string run_tool(const char* name, const std::string& input, const std::vector<std::string>& flags,
                       Progress* progress) const;

  Toolkit toolkit_;
  Options options_;
  Cache cache_;
};

// Takes the paths out of .file directives, and marks the files that are not the user's as the toolkit's.
std::string with_portable_file_names(std::string ptx, const std::vector<std::string_view>& users_files);

}  // namespace warploom::gpu
