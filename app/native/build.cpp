#include "app/native/build.h"

#include <algorithm>
#include <cstring>
#include <fstream>

#include "app/native/lacking.h"
#include "app/native/nvcc.h"
#include "app/native/protocol.h"
#include "app/native/real_gpu.h"
#include "app/scenario/python_source.h"
#include "app/text/encoding.h"
#include "sim/core/text.h"
#include "sim/os/surroundings.h"

namespace warploom::runtime {
namespace {

using os::Parcel;
using os::Path;

constexpr uint64_t kLargestSource = 16 << 20;
constexpr uint64_t kLargestOutput = 1 << 30;

Path real_path(const Path& path) {
  std::error_code ignored;
  return weakly_canonical(path, ignored);
}

bool is_within(const Path& path, const Path& folder) {
  return !folder.empty() && path.string().starts_with(real_path(folder).string() + "/");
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

bool is_compiled_already(const Path& path) {
  return path.extension() == ".o" || path.extension() == ".a" || path.extension() == ".so";
}

bool is_utf16(std::string_view bytes) { return bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff"); }

std::string as_compiled(const std::string& bytes) { return is_utf16(bytes) ? app::decode_text(bytes) : bytes; }

// nvcc hands a file's name to a shell, and makes symbols of it.
bool is_plain(std::string_view path) {
  return std::ranges::all_of(
      path, [](char it) { return uint8_t(it) < 128 && (std::isalnum(it) != 0 || std::strchr("_-+./ ", it)); });
}

// In the host's line tables, nvcc leaves only the octal digits of each byte that is not ASCII.
std::string as_in_line_tables(const Path& path) {
  std::string text;
  for (const char it : path.string()) text += uint8_t(it) < 128 ? std::string{it} : fmt::format("{:o}", uint8_t(it));
  return text;
}

std::string as_c_string(std::string_view text) {
  std::string quoted = "\"";
  for (const char it : text) quoted += it == '"' || it == '\\' ? std::string{'\\', it} : std::string{it};
  return quoted + '"';
}

std::vector<Path> others_folders(const gpu::Toolkit& toolkit) {
  return {toolkit.headers, client_folder(), client_folder() / "library_headers"};
}

class Builder {
 public:
  Builder(const BuildRequest& request, const NvccFlags& flags, const gpu::Toolkit& toolkit, Progress* progress)
      : request_(request),
        progress_(progress),
        cache_(request.limits.cache, false),
        nvcc_(toolkit, request.limits, progress),
        flags_(request.is_for_a_real_gpu ? flags_for_a_real_gpu(flags.target, toolkit)
                                         : Nvcc::own_flags(flags.target, std::ranges::count(flags.rest, "-G") > 0)),
        is_separate_(flags.is_separate) {
    built_.name = request.sources.front().stem();
    built_.folder = real_path(absolute(request.sources.front()).parent_path());
    built_.target = flags.target;
    built_.compiler = nvcc_.version;
    built_.addr2line = nvcc_.addr2line;
    built_.others_folders = others_folders(toolkit);
    if (std::ranges::none_of(flags.rest, [](const std::string& it) { return it.starts_with("-ccbin="); }))
      flags_.insert(flags_.end(), {"-ccbin", nvcc_.host_compiler});
    if (is_separate_) flags_.emplace_back("-rdc=true");
    for (const Path& folder : request.include_folders) flags_.push_back("-I" + from_the_folder(folder));
    for (const std::string& define : request.defines) flags_.push_back("-D" + define);
    flags_.insert(flags_.end(), flags.rest.begin(), flags.rest.end());
  }

  Built build() {
    for (const std::string& flag : flags_) {
      if (flag.starts_with("-D")) built_.defines.push_back(flag.substr(2));
    }
    const Path client = client_folder() / (request_.is_for_a_real_gpu ? kWatcher : "libwarploom-cudart.a");
    Parcel inputs{{"client", os::read_file(client, kLargestOutput)}};
    for (const Path& source : request_.sources) {
      inputs.add("kind", is_compiled_already(source) ? source.extension() : ".o");
      inputs.add("object", is_compiled_already(source) ? os::read_file(source, kLargestOutput) : compile(source));
    }
    for (const std::string& library : request_.libraries) inputs.add("library", "-l" + library);
    built_.executable = cache_.get(with_flags(inputs), nvcc_.path, [&] { return link(inputs); }).text("executable");
    return std::move(built_);
  }

 private:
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

  Parcel run_nvcc(const Words& words, const os::ScratchFolder& scratch) const {
    const Nvcc::Outcome outcome = nvcc_.run(words, built_.folder, scratch.path());
    const std::string said(trimmed(outcome.ending.output + outcome.ending.errors));
    if (outcome.ending.status != 0) refuse(explain_failed_build(said));
    return {{"log", said}, {"older_errors", outcome.older_errors}};
  }

  // A source that nvcc cannot take as it is goes as a copy, which still has its own name and finds its own headers.
  Words words_for(const Path& source, const std::string& bytes, const Path& scratch) const {
    const Path name = from_the_folder(source);
    if (is_plain(name.string()) && !is_utf16(bytes)) return {name};
    const Path copy = scratch / fmt::format("source_{:x}{}", std::hash<std::string>()(name), name.extension().string());
    const std::string text = as_compiled(bytes);
    os::write_file(copy, fmt::format("#line 1 {}\n{}", as_c_string(name.string()),
                                     text.substr(text.starts_with("\xef\xbb\xbf") ? 3 : 0)));
    create_directory_symlink(real_path(absolute(source).parent_path()), scratch / "beside");
    return {copy, "-Xcompiler=-iquote," + (scratch / "beside").string()};
  }

  Parcel compile_afresh(const Path& source, const std::string& bytes) const {
    if (progress_ != nullptr) progress_->begin("stage.compiling"_id);
    const os::ScratchFolder scratch;
    Words words = flags_;
    std::ranges::copy(words_for(source, bytes, scratch.path()), std::back_inserter(words));
    words.insert(words.end(),
                 {"-c", "-o", scratch.path() / "object.o", "-MMD", "-MT", "object", "-MF", scratch.path() / "rule"});
    Parcel made = run_nvcc(words, scratch);
    made["object"] = os::read_file(scratch.path() / "object.o", kLargestOutput);
    Words names = prerequisites_in(os::read_file(scratch.path() / "rule", kLargestSource));
    names.insert(names.begin(), absolute(source));
    for (const std::string& name : names) {
      const Path path = real_path(built_.folder / name);
      if (built_.is_anothers(path) || is_within(path, scratch.path()) || !exists(path)) continue;
      made.add("path", path);
      made.add("text", os::read_file_if_there(path, kLargestSource).value_or(""));
    }
    return made;
  }

  // Which headers count is known only from an earlier compile. If they have changed since, they join the key.
  std::string compile(const Path& source) {
    const std::string bytes = os::read_file(source, kLargestSource);
    Parcel key = with_flags({{"path", real_path(absolute(source))}, {"folder", built_.folder}, {"source", bytes}});
    while (true) {
      const Parcel made = cache_.get(key, nvcc_.path, [&] { return compile_afresh(source, bytes); });
      Words texts;
      for (const std::string_view path : made.list("path"))
        key.add("header", texts.emplace_back(os::read_file_if_there(path, kLargestSource).value_or("")));
      if (!std::ranges::equal(texts, made.list("text"))) continue;
      for (size_t i = 0; i < texts.size(); ++i) built_.add_file(made.list("path")[i], texts[i]);
      if (!made.text("log").empty()) built_.log += made.text("log") + "\n";
      built_.older_errors += made.text("older_errors");
      return made.text("object");
    }
  }

  Parcel link(const Parcel& inputs) const {
    if (progress_ != nullptr) progress_->begin("stage.linking"_id);
    const os::ScratchFolder scratch;
    Words words = flags_;
    std::erase_if(words, [](const std::string& it) { return it.starts_with("-x="); });
    for (size_t i = 0; i < inputs.list("object").size(); ++i) {
      os::write_file(words.emplace_back(scratch.path() / fmt::format("{}{}", i, inputs.list("kind")[i])),
                     inputs.list("object")[i]);
    }
    words.insert(words.end(), {"-o", scratch.path() / "program"});
    if (!is_separate_) words.emplace_back("--no-device-link");
    for (const std::string_view library : inputs.list("library")) words.emplace_back(library);
    run_nvcc(words, scratch);
    return {{"executable", os::read_file(scratch.path() / "program", kLargestOutput)}};
  }

  const BuildRequest& request_;
  Progress* progress_;
  gpu::Cache cache_;
  Nvcc nvcc_;
  Words flags_;
  bool is_separate_;
  Built built_;
};

// Our client may be in one of its shared libraries, so only a sign of another runtime counts against it.
void require_built_for_us(const Path& path, const std::string& bytes) {
  const auto has = [&](std::string_view text) { return bytes.find(text) != std::string::npos; };
  if (has(kClientMark)) return;
  if (has(kClientMark.substr(0, kClientMark.rfind(' ')))) refuse("native.other_version"_id, {{"file", path.string()}});
  if (has("libcuda.so") || has("libcudart.so")) refuse("native.for_a_real_gpu"_id, {{"file", path.string()}});
}

Built take_as_built(const BuildRequest& request, const gpu::Toolkit& toolkit, Progress* progress) {
  const Path& path = request.sources.front();
  if (!request.include_folders.empty() || !request.defines.empty() || !request.flags.empty() ||
      !request.libraries.empty())
    refuse("native.built_already"_id, {{"file", path.string()}});
  require_built_for_us(path, os::read_file(path, kLargestOutput));
  const Nvcc nvcc(toolkit, request.limits, progress);
  return {.name = path.filename(),
          .path = path,
          .compiler = nvcc.version,
          .folder = real_path(absolute(path).parent_path()),
          .others_folders = others_folders(toolkit),
          .addr2line = nvcc.addr2line};
}

// Python says for itself which files are the user's, as it comes to them.
Built take_as_script(const Path& script, const gpu::Toolkit& toolkit) {
  const Path python = os::environment("WARPLOOM_PYTHON").value_or("");
  if (python.empty()) refuse("script.needs_python"_id, {{"file", script.string()}});
  os::read_file(script, kLargestSource);
  return {.name = script.filename(),
          .path = python,
          .arguments = {"-P", "-m", "warploom.script", client_folder() / "driver/libcuda.so.1",
                        toolkit.ptxas.parent_path(), script},
          .compiler = "Python",
          .folder = real_path(absolute(script).parent_path())};
}

}  // namespace

bool Built::is_anothers(const Path& file) const {
  return std::ranges::any_of(others_folders, [&](const Path& it) { return is_within(file, it); });
}

Path Built::written_to(const Path& scratch) const {
  if (!path.empty()) return path;
  os::write_file(scratch / name, executable);
  permissions(scratch / name, std::filesystem::perms::owner_all);
  return scratch / name;
}

void Built::add_file(const Path& file, const std::string& bytes) const {
  std::string shown = is_within(file, folder) ? file.lexically_relative(folder) : file.filename();
  while (std::ranges::any_of(files, [&](const auto& it) { return it.second.name == shown; })) shown.insert(0, "other/");
  files.try_emplace(file, shown, as_compiled(bytes));
}

const gpu::SourceFile* Built::file_at(const Path& named) const {
  const Path file = real_path(folder / named);
  const auto is_the_compilers = [&] {
    return is_within(file, "/usr/include") || std::ranges::count(file, "c++") + std::ranges::count(file, "gcc") > 0;
  };
  // A source that has changed since the build would show the wrong lines.
  std::error_code absent;
  if (!path.empty() && !is_a_script() && !files.contains(file) && !is_anothers(file) && !is_the_compilers() &&
      is_regular_file(file, absent) && last_write_time(file, absent) <= last_write_time(path, absent))
    add_file(file, os::read_file_if_there(file, kLargestSource).value_or(""));
  const auto found =
      std::ranges::find(files, as_in_line_tables(file), [](const auto& it) { return as_in_line_tables(it.first); });
  return found == files.end() ? nullptr : &found->second;
}

bool is_executable(const Path& path) {
  constexpr std::string_view kElf = "\177ELF";
  std::string start(kElf.size(), '\0');
  return !is_compiled_already(path) && std::ifstream(path).read(start.data(), std::ssize(start)) && start == kElf;
}

Built build(const BuildRequest& request, int architecture, const gpu::Toolkit& toolkit, Progress* progress) {
  if (app::is_python(request.sources.front().string())) return take_as_script(request.sources.front(), toolkit);
  if (is_executable(request.sources.front())) return take_as_built(request, toolkit, progress);
  for (const Path& source : request.sources)
    os::read_file(source, is_compiled_already(source) ? kLargestOutput : kLargestSource);
  return Builder(request, read_nvcc_flags(request.flags, architecture), toolkit, progress).build();
}

}  // namespace warploom::runtime
