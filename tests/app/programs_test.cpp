#include <cuda_runtime_api.h>

#include <csignal>
#include <nlohmann/json.hpp>
#include <set>
#include <thread>

#include "app/cuda/call_names.h"
#include "app/native/client/include/cuda_profiler_api.h"
#include "app/program/kept_scenario.h"
#include "app/program/program_report.h"
#include "sim/core/text.h"
#include "tests/support/local_program.h"
#include "tests/support/programs.h"

namespace warploom::test {
namespace {

using app::ProgramTrace;
using runtime::HostEvent;
using Texts = std::vector<std::string>;

ProgramTrace run_case(const std::string& program, const std::string& argument = "") {
  return run_program(in_tests("programs/" + program + ".cu"), {.arguments = {argument}});
}

Texts kinds_and_lines(const std::vector<Finding>& findings) {
  Texts all;
  for (const Finding& it : findings) all.push_back(fmt::format("{} {}:{}", name_of(it.kind), it.file, it.line));
  return all;
}

std::vector<HostEvent> events_of(const ProgramTrace& trace, HostEvent::Kind kind) {
  std::vector<HostEvent> events = trace.record.events;
  std::erase_if(events, [&](const HostEvent& it) { return it.kind != kind; });
  return events;
}

Trace run_alone(const app::KeptScenario& kept, const ProgramTrace& trace) {
  app::Runner without_a_cache({runner().compiler().toolkit(), {.cache = "/dev/null"}});
  without_a_cache.adopt(kept.code);
  const app::Run run = without_a_cache.simulate(kept.scenario, trace.gpu, {});
  CHECK(run.main.simulated->code == kept.code);
  return trace_of(run);
}

// A few lines of host code, which build much faster than a kernel does.
struct HostProgram {
  explicit HostProgram(const std::string& text) { os::write_file(path, "#include <cuda_runtime_api.h>\n" + text); }

  os::ScratchFolder folder;
  os::Path path = folder.path() / "a program.cpp";
};

}  // namespace

TEST_CASE("Whole programs print what the H100 printed") {
  size_t compared = 0;
  for (const auto& entry : std::filesystem::directory_iterator(in_tests("programs/h100"))) {
    const std::string name = entry.path().stem();
    const std::string program = name.substr(0, name.find('.'));
    const std::string argument = name.substr(name.find('.') + 1);
    if (!exists(in_tests("programs/" + program + ".cu")) || name == "curand.numbers") continue;  // they have their own
    CAPTURE(name);
    const ProgramTrace trace = run_case(program, argument);
    CHECK(trace.record.output == text_of(entry.path()));
    CHECK(trace.record.exit_status == 0);
    const std::set<std::string> fail_on_purpose{"errors",  "textures",     "changed", "misused",
                                                "refused", "host_pointer", "fault",   "mixed"};
    if (!fail_on_purpose.contains(program) && !fail_on_purpose.contains(argument))
      CHECK(kinds_and_lines(trace.record.findings).empty());
    ++compared;
  }
  CHECK(compared == 31);
}

TEST_CASE("Whole programs: the streams, the arguments and the status pass through") {
  const os::ScratchFolder folder;
  const os::Path several = in_tests("programs/several");
  os::Process process({os::program_folder() / "warploom", "exec", several / "main.cpp", several / "series.cu", "-I",
                       several / "include", "-DPOWER=3", "--report", folder.path() / "r.json", "--save",
                       folder.path() / "r.wlt", "--", "two words"},
                      {});
  process.write("10\n");
  const os::Process::Ending ending = process.wait();
  CHECK(ending.output == text_of(in_tests("programs/h100/several.txt")));
  CHECK(ending.status == 7);
  CHECK_THAT(ending.errors, ContainsSubstring("add_powers<3>: 1 launch"));

  const nlohmann::json report = nlohmann::json::parse(text_of(folder.path() / "r.json"));
  CHECK(report["kernels"][0]["cycles"] > 0);
  CHECK(report["events"][0]["file"] == "series.cu");
  CHECK(report["events"][0]["line"] == 14);
  const ProgramTrace saved = app::load_program(folder.path() / "r.wlt");
  CHECK(nlohmann::json::parse(app::to_json(saved)) == report);
  CHECK(saved.record.output == ending.output);
  CHECK(saved.files.contains("include/series.h"));
  CHECK_THAT(saved.record.modules.at(0), !ContainsSubstring(several.string()));
  CHECK_THAT(warploom({"run", folder.path() / "r.wlt"}).errors, ContainsSubstring("holds a whole program"));
}

TEST_CASE("Whole programs: each host mistake is found at its line, and nothing else is") {
  const std::string source = text_of(in_tests("programs/mistakes.cu"));
  std::string function;
  int number = 0;
  int tried = 0;
  for (const std::string_view line : split(source, '\n')) {
    ++number;
    if (line.starts_with("void ")) function = line.substr(5, line.find('(') - 5);
    const size_t mark = line.find(";  // ");
    if (mark == std::string_view::npos) continue;
    CAPTURE(function);
    const std::vector<Finding> findings = run_case("mistakes", function).record.findings;
    REQUIRE(kinds_and_lines(findings) == Texts{fmt::format("{} mistakes.cu:{}", line.substr(mark + 6), number)});
    CHECK_THAT(findings[0].message.in(chinese_catalogue()), !ContainsSubstring(" the ") && !ContainsSubstring("{"));
    ++tried;
  }
  CHECK(tried == 17);
  CHECK(run_case("mistakes", "device_pointer").record.exit_status == 128 + SIGSEGV);
  CHECK(warploom({"exec", in_tests("programs/mistakes.cu"), "--", "unchecked_launch"}).status == 0);
  CHECK(warploom({"exec", in_tests("programs/mistakes.cu"), "--strict", "--", "unchecked_launch"}).status == 1);
}

TEST_CASE("Whole programs: the timeline overlaps streams, and stays bounded") {
  const ProgramTrace overlap = run_case("timeline", "overlap");
  const std::vector<HostEvent> launches = events_of(overlap, HostEvent::Kind::launch);
  const HostEvent copy = events_of(overlap, HostEvent::Kind::copy).at(0);
  REQUIRE(launches.size() == 3);
  CHECK(launches[0].host_end < launches[0].device_start);
  CHECK(launches[1].device_start < launches[0].device_end);
  CHECK(copy.device_start < launches[0].device_end);
  CHECK(launches[2].device_start == std::max(launches[1].device_end, copy.device_end));
  CHECK(events_of(overlap, HostEvent::Kind::free).at(0).host_end > launches[2].device_end);

  const ProgramTrace repeats = run_case("timeline", "repeats");
  const runtime::Record& record = repeats.record;
  CHECK(record.output == "21800\n");
  CHECK(record.kernels.at(1).launches == 21'000);
  CHECK(record.kernels[1].timed_launches == 1);
  CHECK(record.kernels[1].estimated_launches == 0);
  CHECK(record.events.size() == 20'000);
  CHECK(record.events_left_out > 1000);
  CHECK(record.kept.size() == 3 + 8);
  CHECK(repeats.nearest_kept(record.events.back())->launch == 3 + 8);
  const std::vector<HostEvent> growing = events_of(repeats, HostEvent::Kind::launch);
  CHECK(record.kernels[0].timed_launches == 3);
  CHECK(growing[1].cycles > growing[0].cycles);
  CHECK(growing[2].cycles > growing[1].cycles);

  const ProgramTrace hang = run_case("timeline", "hang");
  CHECK_THAT(hang.record.stopped.english(), ContainsSubstring("wait_for did not finish"));
  CHECK(hang.findings().at(0).kind == FindingKind::hang);
}

TEST_CASE("Whole programs: a kept launch runs alone as it ran in the program") {
  const os::ScratchFolder folder;
  app::save_program(folder.path() / "t.wlt", run_case("launches"));
  REQUIRE(app::is_program_trace(folder.path() / "t.wlt"));
  CHECK(!app::is_program_trace(in_tests("formats/format_1.wlt")));
  ProgramTrace trace = app::load_program(folder.path() / "t.wlt");
  for (const HostEvent& launch : events_of(trace, HostEvent::Kind::launch))
    CHECK(run_alone(app::scenario_of(trace, *trace.kept(launch.launch)), trace).cycles == launch.cycles);
  // The second passes one buffer twice, once at an offset. The H100 printed 0 -1 -3 -4 7 4 -2 -5.
  const std::vector<double> scaled{0, -1, -3, -4, 7, 4, -2, -5};
  CHECK(run_alone(app::scenario_of(trace, *trace.kept(2)), trace).buffers.at(0).samples == scaled);
  const os::Path saved = app::save_scenario(trace, *trace.kept(2), folder.path() / "alone", runner().compiler());
  CHECK(trace_of(run_file(saved)).buffers.at(0).samples == scaled);
  os::write_file(saved, "# mine");
  CHECK_THROWS_WITH(app::save_scenario(trace, *trace.kept(2), saved.parent_path(), runner().compiler()),
                    ContainsSubstring("already there"));

  trace.record.kept[1].pointers[0].buffer = 99;
  app::save_program(folder.path() / "t.wlt", trace);
  CHECK_THROWS_WITH(app::load_program(folder.path() / "t.wlt"), ContainsSubstring("damaged"));

  const ProgramTrace memory = run_case("memory");
  const Trace weighed = run_alone(app::scenario_of(memory, *memory.kept(1)), memory);
  CHECK(std::ranges::find(weighed.buffers, "total", &BufferSummary::name)->sum == 164);
  CHECK_THROWS_WITH(app::scenario_of(memory, *memory.kept(2)), ContainsSubstring("pointer that is stored in memory"));
}

TEST_CASE("Whole programs: what is lacking is named in one line") {
  const auto [text, named] = GENERATE(table<std::string, std::string>({
      {"#include <cufft_absent.h>", "includes cufft_absent.h, and the simulator lacks cuFFT"},
      {"void elsewhere(int); int main() { elsewhere(1); }", "nothing defines elsewhere(int)"},
      {"void nothing() {}", "has no main()"},
  }));
  const os::Process::Ending ending = warploom({"exec", HostProgram(text).path, "-lcublas"});
  CHECK(ending.status == 2);
  CHECK_THAT(ending.errors, ContainsSubstring(named));
  CHECK(std::ranges::count(ending.errors, '\n') == 1);
}

TEST_CASE("Whole programs: a call that is lacking stops the program only if it is made") {
  const HostProgram program(R"(#include <cublas_v2.h>
    extern "C" int cufftDestroy(int);
    int main(int count, char**) {
      if (count == 2) cudaGraphicsMapResources(0, nullptr);
      if (count == 3) cublasZscal(nullptr, 0, nullptr, nullptr, 0);
      if (count == 4) cufftDestroy(0);
    })");
  const auto run = [&](const Texts& arguments) {
    return app::run_program({.sources = {program.path}, .libraries = {"cublas", "cufft"}}, {},
                            app::load_profile("h100"), runner().compiler(), {.arguments = arguments})
        .record.stopped;
  };
  CHECK(run({}).empty());
  CHECK_THAT(run({""}).english(),
             ContainsSubstring("cpp:5: the program calls cudaGraphicsMapResources, a part of graphics"));
  CHECK_THAT(run({"", ""}).english(), ContainsSubstring("calls cublasZscal_v2, a part of cuBLAS"));
  CHECK_THAT(run({"", "", ""}).english(), ContainsSubstring("calls cufftDestroy, a part of cuFFT"));
}

TEST_CASE("Whole programs are built again only when a source or a header changes") {
  const HostProgram program("#include \"a status.h\"\nint main() { return kStatus; }");
  // No compiler gets anywhere once the work is cancelled, so then only the cache can serve.
  const auto build_with = [&](int status, bool is_cancelled) {
    os::write_file(program.folder.path() / "a status.h", fmt::format("const int kStatus = {};", status));
    Progress progress;
    progress.cancelled = is_cancelled;
    return runtime::build({.sources = {program.path}, .limits = {.cache = program.folder.path() / "cache"}}, 90,
                          runner().compiler().toolkit(), &progress)
        .executable;
  };
  const std::string three = build_with(3, false);
  const std::string four = build_with(4, false);
  CHECK((three != four));
  CHECK((build_with(3, true) == three));
  CHECK((build_with(4, true) == four));
  CHECK_THROWS_AS(build_with(5, true), Cancelled);
}

TEST_CASE("Whole programs can be stopped, and get no input in the background") {
  const HostProgram program(R"(#include <fstream>
    #include <unistd.h>
    int main() { printf("%d", cudaFree(0) + getchar()); std::ofstream("started").put('\n').flush(); pause(); })");
  Progress progress;
  const std::jthread stopper([&](const std::stop_token& stop) {
    while (!stop.stop_requested() && !exists(program.folder.path() / "started"))
      std::this_thread::sleep_for(std::chrono::milliseconds(5));
    progress.cancelled = true;
  });
  const ProgramTrace trace =
      run_program(program.path, {.folder = program.folder.path()}, {.simulation = {.progress = &progress}});
  CHECK(trace.record.output == "-1");
  CHECK(trace.record.stopped.english() == "it was interrupted");
}

TEST_CASE("Whole programs: every call is served with the arguments that NVIDIA's header gives it") {
  const runtime::Calls calls;
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
  WARPLOOM_FOR_EACH_CALL(CHECK_CALL)
#pragma GCC diagnostic pop
}

TEST_CASE("Whole programs are told by a definition of main") {
  CHECK(app::has_main("int main (int argc, char** argv)\n{ return 0; }"));
  CHECK(app::has_main("auto main() -> int { }"));
  CHECK(!app::has_main("// int main() {}\n__global__ void domain(int main) { puts(\"main() {\"); }\nint main();"));
}

}  // namespace warploom::test
