#include "app/native/nvcc_flags.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <span>
#include <utility>

#include "sim/core/error.h"
#include "sim/os/files.h"

namespace warploom::runtime {
namespace {

constexpr int kOldestTarget = 75;  // that CUDA 13 compiles for

struct KnownFlag {
  enum class Use : uint8_t {
    alone,       // it takes no value
    value,       // it takes one
    path,        // nvcc runs in the source's folder, so it must be made whole
    ours,        // exec has an option of the short name
    target,      // from here on, none is passed to nvcc
    separation,  // of device code
    packing,     // of device code, which must stay plain PTX
    idle_alone,  // about files that we do not keep, or what we choose ourselves
    idle_value,  // the same, with a value
  };

  std::string_view name;
  std::string_view long_name;
  Use use = Use::alone;

  bool takes_value() const { return use != Use::alone && use != Use::idle_alone && name != "-dc" && name != "-dlto"; }
};
using Use = KnownFlag::Use;

// clang-format off
constexpr auto kKnownFlags = std::to_array<KnownFlag>({
    {"-arch", "--gpu-architecture", Use::target}, {"-gencode", "--generate-code", Use::target},
    {"-code", "--gpu-code", Use::target}, {"-rdc", "--relocatable-device-code", Use::separation},
    {"-dc", "--device-c", Use::separation}, {"-dlto", "--dlink-time-opt", Use::packing},
    {"-compress-mode", "--compress-mode", Use::packing}, {"-Xfatbin", "--fatbin-options", Use::packing},

    {"-I", "--include-path", Use::ours}, {"-D", "--define-macro", Use::ours}, {"-l", "--library", Use::ours},
    {"-O", "--optimize", Use::ours},
    {"-L", "--library-path", Use::path}, {"-isystem", "--system-include", Use::path},

    {"-std", "--std", Use::value}, {"-U", "--undefine-macro", Use::value}, {"-include", "--pre-include", Use::value},
    {"-ccbin", "--compiler-bindir", Use::value}, {"-x", "--x", Use::value}, {"-Xcompiler", "--compiler-options", Use::value},
    {"-Xlinker", "--linker-options", Use::value}, {"-Xptxas", "--ptxas-options", Use::value},
    {"-Xcudafe", "--cudafe-options", Use::value}, {"-maxrregcount", "--maxrregcount", Use::value},
    {"-ftz", "--ftz", Use::value}, {"-prec-div", "--prec-div", Use::value}, {"-prec-sqrt", "--prec-sqrt", Use::value},
    {"-fmad", "--fmad", Use::value}, {"-default-stream", "--default-stream", Use::value},
    {"-Werror", "--Werror", Use::value}, {"-diag-suppress", "--diag-suppress", Use::value},
    {"-ftemplate-depth", "--ftemplate-depth", Use::value},
    {"-ftemplate-backtrace-limit", "--ftemplate-backtrace-limit", Use::value},

    {"-expt-relaxed-constexpr", "--expt-relaxed-constexpr"}, {"-extended-lambda", "--extended-lambda"},
    {"-expt-extended-lambda", "--expt-extended-lambda"}, {"-use_fast_math", "--use_fast_math"},
    {"-extra-device-vectorization", "--extra-device-vectorization"}, {"-restrict", "--restrict"},
    {"-enable-tile", "--enable-tile"}, {"-g", "--debug"}, {"-G", "--device-debug"}, {"-w", "--disable-warnings"},
    {"-Wno-deprecated-declarations", "--Wno-deprecated-declarations"},
    {"-allow-unsupported-compiler", "--allow-unsupported-compiler"},
    {"-forward-unknown-to-host-compiler", "--forward-unknown-to-host-compiler"},

    {"-lineinfo", "--generate-line-info", Use::idle_alone}, {"-m64", "--m64", Use::idle_alone},
    {"-Wno-deprecated-gpu-targets", "--Wno-deprecated-gpu-targets", Use::idle_alone},
    {"-keep", "--keep", Use::idle_alone}, {"-res-usage", "--resource-usage", Use::idle_alone},
    {"-c", "--compile", Use::idle_alone},
    {"-run", "--run", Use::idle_alone}, {"-o", "--output-file", Use::idle_value},
    {"-cudart", "--cudart", Use::idle_value}, {"-Xnvlink", "--nvlink-options", Use::idle_value},
});
// clang-format on

struct GivenFlag {
  const KnownFlag* known = nullptr;  // null for any other word
  std::string value;
};

// Takes one word, or two if the second is the first's value.
GivenFlag take_flag(std::span<const std::string>& words) {
  const std::string& word = words.front();
  words = words.subspan(1);
  const bool is_joined = (word.starts_with("-L") || word.starts_with("-U")) && word.size() > 2 && word[2] != '=';
  const size_t end = is_joined ? 2 : word.find('=');
  const std::string name = word.substr(0, end);
  const auto* known =
      std::ranges::find_if(kKnownFlags, [&](const KnownFlag& it) { return it.name == name || it.long_name == name; });
  if (known == kKnownFlags.end()) return {nullptr, word};
  if (end != std::string::npos) return {known, word.substr(is_joined ? end : end + 1)};
  if (!known->takes_value()) return {known, ""};
  if (words.empty()) refuse("native.flag_lacks_value"_id, {{"flag", name}});
  return {known, std::exchange(words, words.subspan(1)).front()};
}

std::string spelling_of(const GivenFlag& flag) {
  if (flag.known == nullptr) return flag.value;
  if (flag.known->use == Use::ours) return std::string(flag.known->name) + flag.value;
  const std::string value = flag.known->use == Use::path ? absolute(os::Path(flag.value)).string() : flag.value;
  return std::string(flag.known->name) + (flag.known->takes_value() ? "=" + value : "");
}

// From "sm_90a", "native", "arch=compute_90a,code=[sm_90a,compute_90a]" and their like.
void add_targets(const GivenFlag& flag, int architecture, std::vector<Target>& targets) {
  const std::string& text = flag.value;
  const size_t before = targets.size();
  if (text == "native" || text == "all" || text == "all-major") targets.push_back({architecture});
  for (size_t at = text.find('_'); at != std::string::npos; at = text.find('_', at + 1)) {
    Target target;
    const char* end = std::from_chars(&text[at + 1], text.data() + text.size(), target.architecture).ptr;
    if (*end == 'a' || *end == 'f') target.suffix = *end;
    if (target.architecture > 0) targets.push_back({std::max(target.architecture, kOldestTarget), target.suffix});
  }
  if (targets.size() == before) refuse("native.bad_target"_id, {{"flag", flag.known->name}, {"value", text}});
}

bool runs_on(const Target& target, int architecture) {
  if (target.suffix == "a") return target.architecture == architecture;
  return target.architecture <= architecture &&
         (target.suffix.empty() || target.architecture / 10 == architecture / 10);
}

Target best_target(std::vector<Target> targets, int architecture) {
  if (targets.empty()) return {architecture};
  const std::string asked = targets.front().name();
  std::erase_if(targets, [&](const Target& it) { return !runs_on(it, architecture); });
  if (targets.empty()) refuse("native.architecture"_id, {{"asked", asked}, {"architecture", architecture}});
  return std::ranges::max(targets, {},
                          [](const Target& it) { return std::tuple(it.architecture, it.suffix == "a", it.suffix); });
}

}  // namespace

std::vector<std::string> as_options_of_exec(const std::vector<std::string>& words) {
  std::vector<std::string> options;
  for (std::span rest(words); !rest.empty();) {
    if (rest.front() == "--nvcc" && rest.size() > 1) {
      options.push_back("--nvcc=" + rest[1]);
      rest = rest.subspan(2);
      continue;
    }
    const GivenFlag flag = take_flag(rest);
    options.push_back((flag.known == nullptr || flag.known->use == Use::ours ? "" : "--nvcc=") + spelling_of(flag));
  }
  return options;
}

NvccFlags read_nvcc_flags(const std::vector<std::string>& flags, int architecture) {
  NvccFlags read;
  std::vector<Target> targets;
  for (std::span rest(flags); !rest.empty();) {
    const GivenFlag flag = take_flag(rest);
    const Use use = flag.known == nullptr ? Use::alone : flag.known->use;
    if (use == Use::separation) read.is_separate = flag.value != "false";
    if (use == Use::target) add_targets(flag, architecture, targets);
    if (use < Use::target) read.rest.push_back(spelling_of(flag));
  }
  read.target = best_target(std::move(targets), architecture);
  return read;
}

StandInFlags read_stand_in_flags(const std::vector<std::string>& words, int architecture) {
  constexpr auto kOtherOutputs = std::to_array<std::string_view>({"-cubin", "--cubin", "-ptx", "--ptx"});
  StandInFlags read;
  std::vector<Target> targets;
  for (std::span rest(words); !rest.empty();) {
    const auto first = rest.begin();
    const GivenFlag flag = take_flag(rest);
    const KnownFlag known = flag.known != nullptr ? *flag.known : KnownFlag();
    read.has_debug_code |= known.name == "-G";
    read.names_host_compiler |= known.name == "-ccbin";
    if (known.use == Use::target) add_targets(flag, architecture, targets);
    if (known.use != Use::target && known.use != Use::packing) read.rest.insert(read.rest.end(), first, rest.begin());
  }
  if (std::ranges::find_first_of(words, kOtherOutputs) != words.end()) return read.rest = words, read;
  // Like nvcc, it builds by default what every GPU can run. What this GPU cannot may be for another --model.
  const bool can_run = std::ranges::any_of(targets, [&](const Target& it) { return runs_on(it, architecture); });
  read.target = targets.empty() ? Target{kOldestTarget}
                : can_run       ? best_target(targets, architecture)
                                : targets.front();
  return read;
}

std::vector<std::string> with_at_least(std::string standard, const std::vector<std::string>& words) {
  std::vector<std::string> kept;
  for (std::span rest(words); !rest.empty();) {
    const auto first = rest.begin();
    const GivenFlag flag = take_flag(rest);
    if (flag.known != nullptr && flag.known->name == "-std") {
      standard = std::max(standard, flag.value);
    } else {
      kept.insert(kept.end(), first, rest.begin());
    }
  }
  kept.push_back("-std=" + standard);
  return kept;
}

}  // namespace warploom::runtime
