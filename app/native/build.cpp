#include "app/native/build.h"

#include <cuda_runtime_api.h>

#include <algorithm>

#include "app/native/lacking.h"
#include "sim/core/text.h"
#include "sim/os/process.h"
#include "sim/os/surroundings.h"

namespace warploom::runtime {
namespace {

using os::Parcel;
using os::Path;
using Words = std::vector<std::string>;

constexpr uint64_t kLargestSource = 16 << 20;
constexpr uint64_t kLargestOutput = 1 << 30;
constexpr int kMajorVersion = 13;  // the runtime's structs change with it

Path real_path(const Path& path) {
  std::error_code ignored;
  return weakly_canonical(path, ignored);
}

bool is_within(const Path& path, const Path& folder) {
  return !folder.empty() && path.string().starts_with(real_path(folder).string() + "/");
}

Path on_the_path(const std::string& program) {
  const std::string folders = os::environment("PATH").value_or("");
  for (const std::string_view folder : split(folders, ':')) {
    if (std::error_code ignored; is_regular_file(Path(folder) / program, ignored)) return Path(folder) / program;
  }
  return {};
}

// The files that a make rule lists after its colon.
Words prerequisites_in(std::string rule) {
  std::ranges::replace(rule, '\n', '\t');
  Words files(1);
  for (size_t at = rule.find(':') + 1; at < rule.size(); ++at) {
    const bool is_escaped = rule[at] == '\\' && at + 1 < rule.size();
    const char letter = rule[is_escaped ? ++at : at];
    if (letter == '\t' || (letter == ' ' && !is_escaped)) {
      files.emplace_back();
    } else {
      files.back() += letter;
    }
  }
  std::erase(files, "");
  return files;
}

class Builder {
 public:
  Builder(const BuildRequest& request, const NvccFlags& flags, const gpu::Toolkit& toolkit, Progress* progress)
      : request_(request), toolkit_(toolkit), progress_(progress), cache_(request.limits.cache, false) {
    built_.name = request.sources.front().stem();
    built_.folder = real_path(absolute(request.sources.front()).parent_path());
    built_.target = flags.target;
    find_tools();
    // -arch=compute_90a would add PTX for compute_90. The program holds only one PTX, as plain text. Host code gets
    // line numbers and, as with nvcc alone, no optimising.
    flags_.insert(flags_.end(), {fmt::format("-gencode=arch=compute_{0},code=compute_{0}", flags.target.name()),
                                 "--compress-mode=none", "-lineinfo", "-Wno-deprecated-gpu-targets",
                                 "-Xcompiler=-g1,-fno-optimize-sibling-calls"});
    for (const Path& folder : request.include_folders) flags_.push_back("-I" + from_the_folder(folder));
    for (const std::string& define : request.defines) flags_.push_back("-D" + define);
    flags_.insert(flags_.end(), flags.rest.begin(), flags.rest.end());
    flags_.insert(flags_.end(), {"-isystem", client_ / "include"});
  }

  Built build() {
    built_.compiler = version();
    for (const std::string& flag : flags_) {
      if (flag.starts_with("-D")) built_.defines.push_back(flag.substr(2));
    }
    Parcel objects{{"client", os::read_file(client_ / "libwarploom-cudart.a", kLargestOutput)}};
    for (const Path& source : request_.sources) objects.add("object", compile(source));
    for (const std::string& library : request_.libraries) {
      if (!is_nvidias_library(library)) objects.add("library", "-l" + library);
    }
    built_.executable = cache_.get(with_flags(objects), nvcc_, [&] { return link(objects); }).text("executable");
    return std::move(built_);
  }

 private:
  void find_tools() {
    nvcc_ = toolkit_.ptxas.parent_path() / "nvcc";
    if (toolkit_.ptxas.empty() || !exists(nvcc_)) throw gpu::ToolMissing("native.no_nvcc"_id);
    Path compiler = os::environment("NVCC_CCBIN").value_or("");
    if (compiler.empty()) compiler = os::read_file_if_there(client_ / "host_compiler", 4096).value_or("");
    if (compiler.empty()) compiler = on_the_path("g++");
    if (compiler.empty()) throw gpu::ToolMissing("native.no_compiler"_id);
    flags_ = {"-ccbin", compiler};
    const std::string name = compiler;
    built_.addr2line = name.substr(0, name.rfind("g++")) + "addr2line";
    if (!exists(built_.addr2line)) built_.addr2line = on_the_path("addr2line");
  }

  // Paths get into the program through __FILE__, and from there into traces.
  std::string from_the_folder(const Path& path) const {
    const std::string near =
        (real_path(absolute(path).parent_path()) / path.filename()).lexically_proximate(built_.folder);
    return near.starts_with('-') ? "./" + near : near;
  }

  Parcel with_flags(Parcel parcel) const {
    for (const std::string& flag : flags_) parcel.add("flag", flag);
    for (const char* variable : {"NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS", "CPATH", "CPLUS_INCLUDE_PATH"})
      parcel[variable] = os::environment(variable).value_or("");
    return parcel;
  }

  // Returns all that it said.
  std::string run_nvcc(Words words, const os::ScratchFolder& scratch) const try {
    words.insert(words.begin(), nvcc_);
    os::Process child(words, {request_.limits.memory_bytes,
                              built_.folder,
                              {"LC_ALL=C", "TMPDIR=" + scratch.path().string()},
                              progress_,
                              {},
                              request_.limits.seconds});
    const os::Process::Ending ending = child.wait();
    const std::string said(trimmed(ending.output + ending.errors));
    if (ending.status != 0) refuse(explain_failed_build(said));
    return said;
  } catch (const os::ProcessFailed& failure) {
    if (failure.why == os::ProcessFailed::Why::timed_out)
      throw gpu::ToolFailed({"compile.stalled"_id, {{"tool", "nvcc"}}});
    refuse("native.nvcc_too_slow"_id, {{"seconds", request_.limits.seconds}});
  }

  std::string version() const {
    const auto ask = [&] { return Parcel{{"said", run_nvcc({"--version"}, {})}}; };
    const std::string said = cache_.get({{"nvcc", "version"}}, nvcc_, ask).text("said");
    const size_t first = said.find("release ") + 8;
    const std::string number = said.substr(std::min(first, said.size()), said.find(',', first) - first);
    if (!number.starts_with(fmt::format("{}.", kMajorVersion)))
      throw gpu::ToolMissing(
          Message("native.wrong_nvcc"_id, {{"wanted", kMajorVersion}, {"path", nvcc_.string()}, {"found", number}}));
    return "nvcc " + number;
  }

  Parcel compile_afresh(const Path& source) const {
    if (progress_ != nullptr) progress_->begin("stage.compiling"_id);
    const os::ScratchFolder scratch;
    Words words = flags_;
    words.insert(words.end(), {"-c", from_the_folder(source), "-o", scratch.path() / "object.o", "-MMD", "-MT",
                               "object", "-MF", scratch.path() / "rule"});
    Parcel made{{"log", run_nvcc(words, scratch)}};
    made["object"] = os::read_file(scratch.path() / "object.o", kLargestOutput);
    for (const std::string& name : prerequisites_in(os::read_file(scratch.path() / "rule", kLargestSource))) {
      const Path path = real_path(built_.folder / name);
      if (is_within(path, toolkit_.headers) || is_within(path, client_)) continue;
      made.add("path", path);
      made.add("text", os::read_file_if_there(path, kLargestSource).value_or(""));
    }
    return made;
  }

  // Which headers count is known only from an earlier compile. If they have changed since, they join the key.
  std::string compile(const Path& source) {
    Parcel key = with_flags({{"path", real_path(absolute(source))},
                             {"folder", built_.folder},
                             {"source", os::read_file(source, kLargestSource)}});
    while (true) {
      const Parcel made = cache_.get(key, nvcc_, [&] { return compile_afresh(source); });
      Words texts;
      for (const std::string_view path : made.list("path"))
        key.add("header", texts.emplace_back(os::read_file_if_there(path, kLargestSource).value_or("")));
      if (!std::ranges::equal(texts, made.list("text"))) continue;
      for (size_t i = 0; i < texts.size(); ++i) add_file(made.list("path")[i], texts[i]);
      if (!made.text("log").empty()) built_.log += made.text("log") + "\n";
      return made.text("object");
    }
  }

  void add_file(const Path& path, const std::string& text) {
    std::string name = is_within(path, built_.folder) ? path.lexically_relative(built_.folder) : path.filename();
    while (std::ranges::any_of(built_.files, [&](const auto& it) { return it.second.name == name; }))
      name.insert(0, "other/");
    built_.files.try_emplace(path, name, text);
  }

  Parcel link(const Parcel& objects) const {
    if (progress_ != nullptr) progress_->begin("stage.linking"_id);
    const os::ScratchFolder scratch;
    Words words = flags_;
    for (const std::string_view object : objects.list("object"))
      os::write_file(words.emplace_back(scratch.path() / fmt::format("{}.o", words.size())), object);
    words.insert(words.end(), {client_ / "libwarploom-cudart.a", "-o", scratch.path() / "program", "-cudart=none",
                               "-cudadevrt=none", "--no-device-link", "-lpthread", "-ldl", "-lrt"});
    for (const std::string_view library : objects.list("library")) words.emplace_back(library);
    run_nvcc(words, scratch);
    return {{"executable", os::read_file(scratch.path() / "program", kLargestOutput)}};
  }

  const BuildRequest& request_;
  const gpu::Toolkit& toolkit_;
  Progress* progress_;
  gpu::Cache cache_;
  Path client_ = os::program_folder().parent_path() / "lib" / "warploom";
  Path nvcc_;
  Words flags_;
  Built built_;
};

}  // namespace

const gpu::SourceFile* Built::file_at(const Path& path) const {
  const auto found = files.find(real_path(folder / path));
  return found == files.end() ? nullptr : &found->second;
}

Built build(const BuildRequest& request, int architecture, const gpu::Toolkit& toolkit, Progress* progress) {
  if (CUDART_VERSION / 1000 != kMajorVersion)
    throw gpu::ToolMissing(Message("native.wrong_headers"_id, {{"wanted", kMajorVersion}}));
  for (const Path& source : request.sources) os::read_file(source, kLargestSource);
  const NvccFlags flags = read_nvcc_flags(request.flags, architecture, request.sources.size());
  return Builder(request, flags, toolkit, progress).build();
}

}  // namespace warploom::runtime
