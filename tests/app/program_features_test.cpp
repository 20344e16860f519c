// Tiles, graphs, libraries, devices and launches from kernels, in whole programs. What a GPU printed for them is
// compared in programs_test.cpp.
#include <iterator>
#include <sstream>

#include "app/cuda/timeline.h"
#include "app/program/kept_scenario.h"
#include "app/program/program_report.h"
#include "tests/support/programs.h"

namespace warploom::test {
namespace {

using Event = runtime::HostEvent;

app::ProgramTrace run_feature(const std::string& program, const std::string& argument, int devices = 1) {
  return run_program(in_tests("programs/" + program + ".cu"), {.arguments = {argument}}, {.devices = devices});
}

std::vector<Event> only(Event::Kind kind, const app::ProgramTrace& trace) {
  std::vector<Event> events = trace.record.events;
  std::erase_if(events, [&](const Event& it) { return it.kind != kind; });
  return events;
}

app::ProgramTrace saved_and_loaded(const app::ProgramTrace& trace) {
  const os::ScratchFolder folder;
  app::save_program(folder.path() / "t.wlt", trace);
  app::ProgramTrace loaded = app::load_program(folder.path() / "t.wlt");
  CHECK(app::to_json(loaded) == app::to_json(trace));
  return loaded;
}

Trace run_kept(const app::ProgramTrace& trace, uint64_t launch) {
  const app::KeptScenario kept = app::scenario_of(trace, *trace.kept(launch));
  app::Runner alone({runner().compiler().toolkit(), {.cache = "/dev/null"}});
  alone.adopt(kept.code);
  return trace_of(alone.simulate(kept.scenario, trace.gpu, {}));
}

}  // namespace

TEST_CASE("Tiles in a program: they share memory with threads, and a launch opens alone") {
  const app::ProgramTrace trace = saved_and_loaded(run_feature("tiles", "mixed"));
  CHECK(trace.record.output == "out: 52 55 58\n");
  CHECK(trace.findings().empty());
  CHECK(only(Event::Kind::launch, trace).at(0).is_estimated);
  CHECK_THAT(app::summary_of(trace).english(), ContainsSubstring("scale: 1 launch, about"));
  CHECK_NOTHROW(runner().compiler().assemble_tiles(trace.record.modules.at(0), 90, nullptr));
  const Trace alone = run_kept(trace, 1);
  CHECK(alone.tile_traffic->stores.bytes == 20 * sizeof(int));
  CHECK(alone.buffers.at(1).sum == 3 * 190);

  const os::ScratchFolder folder;
  const os::Path saved = app::save_scenario(trace, *trace.kept(1), folder.path(), runner().compiler());
  app::Run scenario = run_file(saved);
  CHECK(trace_of(scenario).buffers.at(1).sum == 3 * 190);
  runner().look_beneath(scenario, {});
  CHECK(only(Event::Kind::launch, trace).at(0).cycles == scenario.beneath.value().simulated->trace.cycles);
  CHECK_THAT(run_feature("tiles", "threads").findings().at(0).message.english(), ContainsSubstring("<<<grid, 1>>>"));
}

TEST_CASE("Tiles in a program: each kind of broken promise is found at its line") {
  const auto [name, line, says] = GENERATE(table<std::string, int, std::string>({
      {"unaligned", 12, "a value is aligned to 16 bytes, but it is byte 4 of in"},
      {"low", 21, "cell 0 of a tile is at least -4, but it is -8"},
      {"high", 21, "cell 7 of a tile is at most 10, but it is 11"},
      {"odd", 22, "cell 0 of a tile is a multiple of 4, but it is 1"},
      {"gaps", 22, "cell 1 of a tile follows the one before it, in a run of 4, but it is -2"},
      {"unlike", 23, "cell 3 of a tile equals cell 2, but it is 1"},
  }));
  const std::vector<Finding> findings = run_feature("tiles", name).findings();
  REQUIRE(findings.size() == 1);
  CHECK(findings[0].kind == FindingKind::broken_promise);
  CHECK(findings[0].file == "tiles.cu");
  CHECK(findings[0].line == line);
  CHECK_THAT(findings[0].message.english(), ContainsSubstring(says));
}

TEST_CASE("Host clocks: each sees simulated waiting and the host's own time, as events do") {
  const app::ProgramTrace trace = run_feature("clocks", "");
  std::istringstream printed(trace.record.output);
  const std::vector<double> times{std::istream_iterator<double>(printed), {}};
  REQUIRE(times.size() == 12);
  const Event launch = only(Event::Kind::launch, trace).at(0);
  const double kernel = (launch.device_end - launch.device_start) / 1000;
  REQUIRE(kernel > 2000);
  // A busy machine can only add to the host's own time, and all of that is on the timeline.
  const double own = trace.record.totals.host_microseconds / 1000;
  for (size_t clock = 0; clock < 6; ++clock) {
    CAPTURE(clock);
    CHECK(times[clock] >= kernel - (clock == 5 ? own : 0.01));
    CHECK(times[clock] <= kernel + own + 1);
    CHECK(times[6 + clock] <= own + 1);
    if (clock < 5) CHECK(times[6 + clock] >= 29.9);  // the last counts only work, and not sleep
  }
  CHECK(run_feature("branches", "ordered").record.totals.host_microseconds == 0);
}

TEST_CASE("Graphs: branches overlap, cost the host one call, and can race") {
  const app::ProgramTrace apart = saved_and_loaded(run_feature("branches", "apart"));
  const std::vector<Event> nodes = only(Event::Kind::launch, apart);
  CHECK(apart.findings().empty());
  CHECK(nodes.at(1).device_start < nodes[0].device_end);
  CHECK(nodes[1].origin == Event::Origin::graph);
  CHECK(nodes[1].line == 21);
  CHECK(nodes[1].host_end == only(Event::Kind::graph, apart).at(0).host_end);

  const app::ProgramTrace ordered = run_feature("branches", "ordered");
  CHECK(ordered.findings().empty());
  CHECK(only(Event::Kind::launch, ordered).at(1).device_start == only(Event::Kind::launch, ordered)[0].device_end);
  const std::vector<Finding> race = run_feature("branches", "racing").findings();
  REQUIRE(race.size() == 1);
  CHECK(race[0].kind == FindingKind::stream_race);
  CHECK_THAT(race[0].message.english(), ContainsSubstring("Make one node depend on the other"));
}

TEST_CASE("Nested launches: each is a launch of its own, after its parent") {
  const app::ProgramTrace trace = saved_and_loaded(run_feature("nested", "recursion"));
  const std::vector<Event> launches = only(Event::Kind::launch, trace);
  REQUIRE(launches.size() == 15);
  CHECK(trace.record.totals.nested_launches == 14);
  CHECK(trace.findings().empty());
  for (const Event& child : std::span(launches).subspan(1))
    CHECK(child.device_start > launches.at(child.parent - 1).device_end);
  CHECK(only(Event::Kind::wait, trace).at(0).host_end > launches.back().device_end);
  CHECK(run_kept(trace, 4).buffers.at(0).sum == 4 * 2);
  CHECK_THAT(run_feature("nested", "refused").findings().at(0).message.english(),
             ContainsSubstring("A kernel that this one launched never ran: the block's x size is 2048"));
}

TEST_CASE("Separate device code is linked, and what is missing from it is named") {
  const os::Path folder = in_tests("programs/separate");
  const os::Process::Ending both = warploom({"exec", folder / "main.cu", folder / "shapes.cu", "-rdc=true"});
  CHECK(both.output == text_of(in_tests("programs/h100/separate.txt")));
  CHECK_THAT(both.errors, ContainsSubstring("greet: 1 launch") && !ContainsSubstring("error"));
  CHECK_THAT(warploom({"exec", folder / "main.cu", folder / "shapes.cu"}).errors, ContainsSubstring("needs -rdc=true"));

  const os::ScratchFolder scratch;
  os::write_file(scratch.path() / "a.cu",
                 "__device__ void absent(); __global__ void k() { absent(); } int main() { k<<<1, 1>>>(); }");
  CHECK_THAT(warploom({"exec", scratch.path() / "a.cu", "-dc"}).errors, ContainsSubstring("nothing defines absent"));
}

TEST_CASE("Several devices work at once, each with its own memory and variables") {
  const app::ProgramTrace trace = saved_and_loaded(run_feature("devices", "together", 2));
  CHECK(trace.record.output == "values and launches: 10 111 1 2\n");
  CHECK(trace.findings().empty());
  const std::vector<Event> launches = only(Event::Kind::launch, trace);
  CHECK(trace.record.stream_devices.at(launches.at(0).stream) == 0);
  CHECK(trace.record.stream_devices.at(launches.at(1).stream) == 1);
  CHECK(trace.record.kernels.at(0).launches == 3);
  const Event copy = only(Event::Kind::copy, trace).at(0);
  CHECK(copy.direction == Event::Direction::between_devices);
  CHECK(copy.device_start >= launches.at(2).device_end);

  CHECK(run_feature("devices", "refused", 2).record.output ==
        "facts: 2 1 1 1\n"
        "cudaSetDevice(2): cudaErrorInvalidDevice\n"
        "cudaEventRecord(events[0], streams[1]): cudaErrorInvalidResourceHandle\n"
        "(add_to<<<1, 1, 0, streams[0]>>>(data[1]), cudaGetLastError()): cudaErrorInvalidResourceHandle\n"
        "cudaDeviceEnablePeerAccess(0, 0): cudaSuccess\n"
        "cudaDeviceEnablePeerAccess(0, 0): cudaErrorPeerAccessAlreadyEnabled\n"
        "cudaDeviceDisablePeerAccess(0): cudaSuccess\n"
        "cudaDeviceSynchronize(): cudaErrorIllegalAddress\n");
}

TEST_CASE("Several devices: their timelines are apart") {
  runtime::Timeline timeline(2);
  const runtime::Timeline::Work kernel{runtime::Timeline::Engine::kernels, 100};
  const runtime::Ticket first = timeline.enqueue(0, kernel);
  CHECK(timeline.enqueue(1, kernel).start == first.start);
  CHECK(timeline.enqueue(timeline.add_stream(0, false), kernel).start == first.end);
  CHECK(!first.is_done_by(timeline.end_of_device(1)));
}

TEST_CASE("Libraries: cuRAND gives the H100's numbers") {
  const std::string recorded = text_of(in_tests("programs/h100/curand.numbers.txt"));
  const app::ProgramTrace trace = run_feature("curand", "numbers");
  std::vector<std::string_view> theirs = split(recorded, '\n');
  std::vector<std::string_view> ours = split(trace.record.output, '\n');
  REQUIRE(ours.size() == theirs.size());
  // After a new seed in the middle of its sequence, the library's Philox goes on from another place than ours.
  const auto reseeded = std::ranges::find(theirs, " edd808f4 b779e92d ee26f4b8 8eecbfac 2d581258") - theirs.begin();
  for (std::vector<std::string_view>* lines : {&ours, &theirs}) lines->erase(lines->begin() + reseeded);
  CHECK(ours == theirs);
  CHECK(trace.findings().empty());
}

TEST_CASE("Libraries: their time is marked as an estimate, and their mistakes are named") {
  const app::ProgramTrace products = saved_and_loaded(run_feature("cublas", "products"));
  CHECK(only(Event::Kind::library, products).at(0).label.english() == "3 × 2 × 4");
  CHECK(std::ranges::all_of(only(Event::Kind::library, products), &Event::is_estimated));
  CHECK_THAT(app::summary_of(products).english(), ContainsSubstring("(estimated)"));
  CHECK_THAT(run_feature("cublas", "host_pointer").findings().at(0).message.english(),
             ContainsSubstring("cublasSaxpy was given the host's own memory for x"));
}

}  // namespace warploom::test
