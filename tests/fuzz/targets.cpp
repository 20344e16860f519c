#include "tests/fuzz/targets.h"

#include <libdeflate.h>
#include <zstd.h>

#include "app/cli/report.h"
#include "app/files/exports.h"
#include "app/files/scenario_file.h"
#include "app/files/trace_file.h"
#include "app/installed/installed.h"
#include "app/marking/notebook.h"
#include "app/marking/roster.h"
#include "app/scenario/data/data_file.h"
#include "app/text/text_file.h"
#include "gpu/compile/host_code.h"
#include "gpu/compile/host_headers.h"
#include "sim/core/text.h"
#include "sim/launch/launch.h"
#include "sim/launch/tiles.h"

namespace warploom::test {
namespace {

constexpr uint64_t kLargestSeed = 256 << 10;
// libFuzzer's inputs grow to the size of the largest seed, and a try takes time in proportion.
constexpr size_t kLargestPtxSeed = 4096;
constexpr size_t kLargestTraceSeed = 32 << 10;
constexpr size_t kTraceHeaderBytes = 24;
const launch::Options kBriefly{.timing = launch::Timing::off, .instruction_budget = 400, .detailed_blocks = {0}};

std::vector<std::string> files_in(const char* folder, const char* extension) {
  std::set<os::Path> paths;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(os::Path(WARPLOOM_TESTS) / folder)) {
    if (entry.path().extension() == extension && entry.file_size() < kLargestSeed) paths.insert(entry.path());
  }
  std::vector<std::string> all;
  all.reserve(paths.size());
  for (const os::Path& path : paths) all.push_back(os::read_file(path, kLargestSeed));
  return all;
}

// What the reference cases compile to.
std::vector<std::string> compiled(std::string app::Code::* part, const char* folder) {
  const gpu::Compiler compiler(app::installed_toolkit(), app::installed_compiler_options());
  std::set<std::string> all;
  for (const auto& entry :
       std::filesystem::directory_iterator(os::Path(WARPLOOM_TESTS) / "reference" / folder / "cases")) {
    const auto scenario = app::load_scenario(entry.path());
    const app::Job job = app::make_job(*scenario, scenario->main, scenario->settings_with({}), false, {});
    const std::string bytes = *app::compile(job, 90, compiler, nullptr).*part;
    if (bytes.size() < kLargestSeed) all.insert(bytes);
  }
  return {all.begin(), all.end()};
}

// Every parameter that could be a pointer points into one buffer, and the others are small.
Launch launch_on(Device& device, const std::vector<uint32_t>& offsets, uint32_t threads) {
  const uint64_t address = device.allocate({"data", ptx::Space::global, 1 << 14, 4}).address;
  Launch launch{{{2}, {threads}}, std::string(offsets.back(), '\0')};
  for (size_t i = 0; i + 1 < offsets.size(); ++i) {
    const uint32_t room = offsets[i + 1] - offsets[i];
    if (room > 0) launch.parameters[offsets[i]] = 40;
    if (room == sizeof(address)) write_as(&launch.parameters[offsets[i]], address);
  }
  return launch;
}

// A trace's PTX has not been past ptxas, so the simulator too must stand anything.
void read_ptx(std::string_view text) {
  static const Profile gpu = app::load_profile("h100");
  const auto module = std::make_shared<const ptx::Module>(ptx::parse(std::string(text), "fuzz.ptx"));
  for (int i = 0; i < std::ssize(module->functions); ++i) {
    if (!module->functions[i].is_kernel || !module->functions[i].is_defined) continue;
    const PreparedKernel kernel(module, i, {});
    Device device;
    launch::simulate(kernel, launch_on(device, kernel.parameter_offsets(), 40), device, gpu, kBriefly);
  }
}

void read_tile_ir(std::string_view bytes) {
  const tile::Module module = tile::read_bytecode(bytes);
  for (const tile::Function& kernel : module.kernels) {
    Device device;
    launch::interpret(module, kernel, launch_on(device, kernel.parameter_offsets(), 1), device, kBriefly, {});
  }
}

void read_expression(std::string_view text) {
  const app::Scope::Array array{Element::i32, std::vector<std::byte>(64)};
  const app::Scope scope{{{"n", app::Number::of(10)}, {"x", app::Number::of_real(0.5)}},
                         {{"a", [&]() -> const app::Scope::Array& { return array; }}}};
  const app::Expression expression{std::string(text), "fuzz"};
  std::array<std::byte, 64> bytes{};
  for (const Element element : {Element::u8, Element::i64, Element::f16}) expression.fill(scope, element, bytes);
}

void read_scenario(std::string_view text) {
  const auto scenario =
      app::parse_scenario("fuzz.toml", app::decode_text(text), [](const std::string&) { return "1,2\n3,4\n"; });
  const app::Job job =
      app::make_job(*scenario, scenario->main, scenario->settings_with({}), false, {.buffer_bytes = 1 << 16});
  for (const Buffer& buffer : job.buffers) {
    std::vector<std::byte> bytes(buffer.bytes());
    if (buffer.fill) buffer.fill(bytes);
  }
}

// A file comes after two bytes, which choose what the scenario asks of it.
FuzzTarget data_target(const char* name, const std::function<std::vector<std::string>()>& files) {
  const auto read = [name](std::string_view bytes) {
    if (bytes.size() < 2) return;
    const auto choice = uint8_t(bytes[0]);
    const auto count = uint8_t(bytes[1]);
    const app::DataRequest request{.element = Element(choice % 16 % 12),
                                   .format = (choice & 16) != 0 ? 1 : 2,
                                   .buffer = "x",
                                   .header = (choice & 32) != 0 ? std::optional((choice & 64) != 0) : std::nullopt,
                                   .count = count < 32 ? std::optional<uint64_t>(count) : std::nullopt,
                                   .most_bytes = 1 << 16};
    if (app::read_data(name, bytes.substr(2), request).bytes.size() % bytes_of(request.element) != 0)
      throw std::logic_error("part of an element was read");
  };
  const auto seeds = [files] {
    std::vector<std::string> all = files();
    for (std::string& file : all) file.insert(0, {char(Element::f64), ' '});
    return all;
  };
  return {read, seeds};
}

// A class's download, as far as each student's source in the task's place.
void read_class(const std::vector<app::HandedFile>& files) {
  static const auto task =
      app::parse_scenario("task.toml", "source = 'a.cu'\ngrid = 1", [](const auto&) { return ""; });
  app::Roster roster({"k", ""}, 1 << 20);
  roster.add_class("class", files);
  for (const app::Submission& it : roster.submissions) {
    if (it.problem.empty()) app::with_submission(*task, it);
  }
}

void read_zip(std::string_view bytes) { read_class(app::list_archive("class.zip", bytes, 1 << 20)); }

// Names and texts in turn, with zero bytes between them, since no change would get past a zip's checksums.
void read_names_and_texts(std::string_view bytes) {
  const std::vector<std::string_view> parts = split(bytes, '\0');
  std::vector<app::HandedFile> files;
  for (size_t i = 0; i + 1 < parts.size(); i += 2) {
    const os::Path path = os::Path(app::decode_text(parts[i])).relative_path().lexically_normal();
    files.push_back({.path = path, .kind = app::kind_of_file(path), .text = app::decode_text(parts[i + 1])});
  }
  read_class(files);
}

void read_notebook(std::string_view text) { app::sources_in_notebook("fuzz.ipynb", std::string(text)); }

void read_source(std::string_view text) {
  gpu::DeviceCode code({{"k.cu", std::string(text)}});
  code.cut_at({{"k.cu", int(text.size() % 8) + 1, {}}});
  gpu::stand_ins_for_host_headers(code.files(), {});
  if (code.files().front().text.size() != text.size()) throw std::logic_error("the source has moved");
}

// Whatever the bytes, the text must be one that can be saved again.
void read_text(std::string_view bytes) {
  const std::string text = app::decode_text(bytes);
  app::encode_like(text, bytes);
  if (app::encode_like(text, "") != text) throw std::logic_error("the text is not UTF-8");
}

// The input is a trace's contents. It is packed here, as no change would get past the checksum.
void read_trace(std::string_view contents) {
  std::string body(ZSTD_compressBound(contents.size()), '\0');
  body.resize(ZSTD_compress(body.data(), body.size(), contents.data(), contents.size(), -5));
  std::string header = "WARPLOOM" + std::string(kTraceHeaderBytes - 8, '\0');
  write_as<uint32_t>(&header[8], 1);
  write_as<uint32_t>(&header[12], libdeflate_crc32(0, body.data(), body.size()));
  write_as<uint64_t>(&header[16], contents.size());
  for (const app::Run& run : app::unpack_runs("fuzz.wlt", header + body, app::kLargestTrace)) {
    app::report_on(run, app::Language::chinese);
    app::to_json(run);
    app::to_perfetto(run);
  }
}

std::vector<std::string> trace_contents() {
  std::vector<std::string> all = files_in("formats", ".wlt");
  std::ranges::move(files_in("data", ".wlt"), std::back_inserter(all));
  std::erase_if(all, [](const std::string& bytes) {
    return read_as<uint32_t>(&bytes[8]) != 1 || read_as<uint64_t>(&bytes[16]) > kLargestTraceSeed;
  });
  for (std::string& bytes : all) {
    std::string contents(read_as<uint64_t>(&bytes[16]), '\0');
    ZSTD_decompress(contents.data(), contents.size(), &bytes[kTraceHeaderBytes], bytes.size() - kTraceHeaderBytes);
    bytes = contents;
  }
  return all;
}

void read_message(std::string_view bytes) {
  const os::Parcel parcel = os::Parcel::unpack(bytes);
  if (os::Parcel::unpack(parcel.pack()).pack() != parcel.pack()) throw std::logic_error("a message changed on its way");
  parcel.list("global");
  parcel.get_all<WarpRun>("runs");
  sass::embedded_ptx(parcel.text("cubin"));
  sass::read_cubin(parcel.text("cubin"));
}

std::vector<std::string> messages() {
  std::vector<std::string> all = compiled(&app::Code::cubin, "hazards");
  for (std::string& bytes : all) bytes = os::Parcel{{"do", "launch"}, {"global.0", "x"}, {"cubin", bytes}}.pack();
  return all;
}

// One kernel to a seed, which makes each try quicker.
std::vector<std::string> all_ptx() {
  constexpr std::string_view kStart = ".visible .entry";
  std::vector<std::string> all;
  for (const char* folder : {".", "hazards", "instructions", "objects"}) {
    for (std::string rest : compiled(&app::Code::ptx, folder)) {
      std::vector<std::string> kernels;
      const size_t first = rest.find(kStart);
      for (size_t at = first; at != std::string::npos; at = rest.find(kStart)) {
        const size_t size = rest.find("\n}\n", at) + 3 - at;
        kernels.push_back(rest.substr(at, size));
        rest.erase(at, size);
      }
      for (const std::string& kernel : kernels) all.push_back(std::string(rest).insert(first, kernel));
    }
  }
  std::erase_if(all, [](const std::string& text) { return text.size() > kLargestPtxSeed; });
  return all;
}

std::vector<std::string> all_tile_ir() {
  std::vector<std::string> all = compiled(&app::Code::tile_ir, "tile");
  std::ranges::move(compiled(&app::Code::tile_ir, "tile_operations"), std::back_inserter(all));
  return all;
}

std::vector<std::string> expressions() {
  return {"(n + 63) / 64 << 2", "i % 7 == 3 ? a[i % 16] : -x * 1e3f",
          "min(pow(x, 2), random(i, 0x1f)) || ~int(sqrt(i))"};
}

std::vector<std::string> tables() {
  return {"a,b\r\n1,25\r\n",
          "\"1,5\";-2e3\n\n3;4\n",
          ",0,1\n0,5,6\n1,7,8\n",
          "\"V1\" \"V2\"\n\"1\" 5 6\n",
          "0\n1.5\n\"\"\n",
          "id,x\n0,5\n1,NA\n2,\n",
          "sep=|\n# a\nd|x\n2020-01-01|1\n2020-01-02|2\n"};
}

std::vector<std::string> classes() {
  using namespace std::string_literals;
  return {
      "ada_12_3456_k-1.cu\0#include \"u.h\"\n__global__ void k() {}\0ada_12_3457_u-1.h\0#include </x>\0bo_LATE_7_890_a.pdf\0x"s,
      "Ada B_1_assignsubmission_file_/k.cu.txt\0__global__ void k() {}\0bo/main.cu\0int main() {}\0bo/k.cpp\0__global__"s};
}

std::vector<std::string> notebooks() {
  return {R"({"cells": [{"cell_type": "code", "source": ["%%writefile -a k.cu\n", "__global__ void k() {}"]},
                        {"cell_type": "code", "source": "m = \"\"\"\n__global__ void k() {}\"\"\""}]})"};
}

std::vector<std::string> sources() {
  return {
      "#include <cub/cub.cuh>\n#define HD __device__\nint n = 1;\nnamespace a { template <int N = 2> struct P "
      "{\npublic: P() : x{1} "
      "{}\nHD int f(); int x; }; }\nextern \"C\" { __global__ void k() { cub::BlockScan s; } }\nint main() { /* } */ "
      "}"};
}

std::vector<std::string> texts() {
  return {"// Größe 加法\r\n",
          "Gr\xf6\xdf"
          "e f\xfcr\r",
          "\xbc\xd3\xb7\xa8 x\n", std::string("\xff\xfex\0\n\0", 6)};
}

}  // namespace

const std::map<std::string, FuzzTarget>& fuzz_targets() {
  static const std::map<std::string, FuzzTarget> targets{
      {"class", {read_names_and_texts, classes}},
      {"notebook", {read_notebook, notebooks}},
      {"source", {read_source, sources}},
      {"zip", {read_zip, [] { return files_in("data", ".zip"); }}},
      {"csv", data_target("fuzz.csv", tables)},
      {"data", data_target("fuzz.dat", tables)},
      {"npy", data_target("fuzz.npy", [] { return files_in("data", ".npy"); })},
      {"npz", data_target("fuzz.npz", [] { return files_in("data", ".npz"); })},
      {"text", {read_text, texts}},
      {"expression", {read_expression, expressions}},
      {"message", {read_message, messages}},
      {"ptx", {read_ptx, all_ptx}},
      {"scenario", {read_scenario, [] { return files_in("", ".toml"); }}},
      {"tile", {read_tile_ir, all_tile_ir}},
      {"trace", {read_trace, trace_contents}}};
  return targets;
}

}  // namespace warploom::test
