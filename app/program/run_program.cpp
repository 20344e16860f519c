#include "app/program/run_program.h"

#include "app/program/fallback.h"
#include "app/program/measured_program.h"
#include "app/text/text_file.h"
#include "sim/core/source_text.h"

namespace warploom::app {

bool has_main(std::string_view source) {
  const std::string code = only_code(source);
  for (size_t at = code.find("main"); at != std::string::npos; at = code.find("main", at + 1)) {
    const size_t open = code.find_first_not_of(" \t\r\n", at + 4);
    if ((at > 0 && is_name_letter(code[at - 1])) || open == std::string::npos || code[open] != '(') continue;
    const size_t next = code.find_first_of("{;", closing_bracket(code, open));
    if (next != std::string::npos && code[next] == '{') return true;
  }
  return false;
}

ProgramTrace run_program(const runtime::BuildRequest& request, const runtime::Options& options, const Profile& gpu,
                         const gpu::Compiler& compiler, const runtime::Invocation& invocation) {
  const runtime::Built built =
      runtime::build(request, gpu.architecture, compiler.toolkit(), options.simulation.progress);
  ProgramTrace trace{.name = request.sources.front().filename().string(),
                     .defines = request.defines,
                     .has_own_flags = !request.flags.empty() || !built.path.empty(),
                     .compiler = built.compiler,
                     .log = built.log,
                     .gpu = gpu,
                     .record = runtime::serve(built, invocation, options, gpu, compiler)};
  explain_fallbacks(trace.record, request, built, gpu.architecture, compiler.toolkit(), options.simulation.progress);
  for (const auto& [path, file] : built.files) trace.files[file.name] = decode_text(file.text);
  return trace;
}

MeasuredProgram measure_program(runtime::BuildRequest request, int architecture, const runtime::Record& simulated,
                                const gpu::Toolkit& toolkit, const runtime::Invocation& invocation,
                                Progress* progress) {
  request.is_for_a_real_gpu = true;
  const runtime::Built built = runtime::build(request, architecture, toolkit, progress);
  if (progress != nullptr) progress->begin("stage.measuring"_id);
  return match_to(simulated, runtime::watch(built, invocation, progress));
}

}  // namespace warploom::app
