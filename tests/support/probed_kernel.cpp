#include "tests/support/probed_kernel.h"

#include <fmt/format.h>

#include <algorithm>
#include <random>

namespace warploom::test {
namespace {

constexpr size_t kProbesOnALine = 14;

class KernelWriter {
 public:
  explicit KernelWriter(unsigned seed) : random_(seed) {}

  ProbedKernel write() {
    kernel_.launch = R"(grid = 2
block = 40
shared_bytes = 160
args = [{ name = "in", type = "i32", count = 64, init = "i * 7 % 23" }, { name = "n", type = "i32", value = 5 },
        { name = "given", fields = [{ name = "first", type = "f32", value = 1.5 }, { name = "second", type = "i32", value = -3 }] }]
)";
    for (const char* text :
         {"#include <cuda_fp16.h>", "struct Pair { float first; int second; };", "struct Base { short low; };",
          "struct Nest : Base { Pair pair; unsigned char bytes[3]; int field : 5; double wide; };",
          "enum Mood { calm, cross = 3 };", "__constant__ int table[4] = {3, 1, 4, 1};"})
      add(text);
    function("__device__ __forceinline__ int inlined(int a, int& b) {");
    function("__device__ __noinline__ int called(int a, int& b) {");
    function("template <typename T, int kTimes> __device__ T generic(T a, int& b) {", "kTimes");
    add("__global__ void probed(const int* in, int n, Pair given) {");
    names_ = {{"n", {{"n"}}}, {"given", {{"given.first"}, {"given.second"}}}, {"in", {{"in[threadIdx.x]", false}}}};
    for (const char* text : {"__shared__ short grid[5][8];", "extern __shared__ float loose[];",
                             "grid[threadIdx.x / 8][threadIdx.x % 8] = in[threadIdx.x] - blockIdx.x;",
                             "loose[threadIdx.x] = threadIdx.x * 0.5f;", "__syncthreads();"})
      add(text);
    names_.push_back({"grid", {{"grid[threadIdx.x % 5][7 - threadIdx.x % 8]", false}}});
    names_.push_back({"loose", {{"loose[39 - threadIdx.x]", false}, {"table[threadIdx.x & 3]", false}}});
    statements(20, 0);
    add("}");
    return std::move(kernel_);
  }

 private:
  struct Part {
    std::string text;
    bool can_change = true;
    std::string buffer;
    std::string flag;  // a variable that says whether it has been set
  };
  struct Name {
    std::string name;
    std::vector<Part> parts;
  };

  size_t below(size_t end) { return random_() % end; }
  template <typename All>
  auto one_of(const All& all) {
    return all[below(all.size())];
  }

  void add(const std::string& text, const std::string& printing = "") {
    kernel_.silent += text + "\n";
    kernel_.printing += (printing.empty() ? text : printing) + "\n";
    ++line_;
  }

  // An inner name hides an outer one.
  std::vector<Part> parts_in_sight(const std::string& without = "") const {
    std::vector<Part> parts;
    for (auto it = names_.begin(); it != names_.end(); ++it) {
      if (it->name != without &&
          std::find_if(it + 1, names_.end(), [&](const Name& inner) { return inner.name == it->name; }) == names_.end())
        parts.insert(parts.end(), it->parts.begin(), it->parts.end());
    }
    return parts;
  }

  // From 0 to 99, so that every type holds it exactly.
  std::string number(const std::string& without = "") {
    const Part part = one_of(parts_in_sight(without));
    const std::string term = part.buffer.empty() && part.flag.empty() ? part.text : "7";
    return below(5) == 0 ? std::to_string(below(100))
                         : fmt::format("(abs((int){}) + (int)threadIdx.x * {} + {}) % 100", term, below(4), below(50));
  }
  std::string test() { return fmt::format("{} % {} == 0", number(), 2 + below(2)); }

  void declare_scalar(const std::string& name) {
    const std::string type =
        one_of(std::array{"int", "unsigned", "float", "double", "bool", "char", "unsigned char", "short",
                          "unsigned short", "long long", "size_t", "__half", "const int", "const float"});
    const bool is_signed =
        type == "int" || type == "short" || type == "long long" || type == "char" || type == "double";
    add(fmt::format("{} {} = {}{};", type, name, number(name),
                    is_signed         ? " - 50"
                    : type == "float" ? " + 0.25f"
                                      : ""));
    names_.push_back(
        {name, {{type == "__half" ? "(float)" + name : name, !type.starts_with("const") && type != "__half"}}});
  }

  void declare(size_t scope_start) {
    const std::string name = fmt::format("v{}", serial_++);
    const std::string outer = names_[below(names_.size())].name;
    const auto is_it = [&](const Name& it) { return it.name == outer; };
    const bool can_hide =
        outer.starts_with('v') && std::none_of(names_.begin() + int(scope_start), names_.end(), is_it);
    switch (below(10)) {
      case 0:
        add(fmt::format("Nest {} = {{{{short({})}}, {{0.5f,\n  {}}}, {{1, 2, 250}}, -9, 1e3}};", name, number(),
                        number()));
        ++line_;
        return names_.push_back({name,
                                 {{name + ".low"},
                                  {name + ".pair.first"},
                                  {name + ".pair.second"},
                                  {name + ".bytes[2]"},
                                  {name + ".field", false},
                                  {name + ".wide"}}});
      case 1:
        add(fmt::format("int {}[2][3] = {{{{{}, 1, 2}}, {{3, {}, 5}}}};", name, number(), number()));
        return names_.push_back({name, {{name + "[0][0]"}, {name + "[1][threadIdx.x % 3]"}}});
      case 2:
        if (!is_in_kernel()) break;
        add(fmt::format("const int* {} = in + {} % 60;", name, number()));
        return names_.push_back({name, {{name, false, "in"}, {name + "[1]", false}}});
      case 3:
        add(fmt::format("int {0}_own = {1}; int& {0} = {0}_own;", name, number()));
        return names_.push_back({name, {{name}, {name + "_own"}}});
      case 4:
        add(fmt::format("int {0}; bool {0}_is_set = false;", name));
        return names_.push_back({name, {{name, true, "", name + "_is_set"}}});
      case 5:
        add(fmt::format("float2 {0} = make_float2({1}, 2); Mood {0}_mood = {2} ? calm : cross;", name, number(),
                        test()));
        return names_.push_back({name, {{name + ".x"}, {name + ".y"}, {name + "_mood", false}}});
      default: break;
    }
    declare_scalar(can_hide ? outer : name);
  }

  bool is_in_kernel() const { return names_.front().name == "n"; }

  void assign() {
    const Part part = one_of(parts_in_sight());
    if (!part.can_change) return;
    std::string value = number();
    if (!functions_.empty() && below(3) == 0) {
      const std::string name = fmt::format("r{}", serial_++);
      add(fmt::format("int {} = 1;", name));
      names_.push_back({name, {{name}}});
      value = fmt::format("{}({}, {})", one_of(functions_), value, name);
    }
    add(fmt::format("{} = {};{}", part.text, value, part.flag.empty() ? "" : " " + part.flag + " = true;"));
  }

  void probe(const std::string& statement = "__nanosleep(0);") {
    std::vector<Part> parts = parts_in_sight();
    ProbedKernel::Line& line = kernel_.lines[line_ + 1];
    std::string format = fmt::format("{} %d %d", line_ + 1);
    std::string values = "blockIdx.x, threadIdx.x";
    while (line.probes.size() < kProbesOnALine && !parts.empty()) {
      const auto chosen = parts.end() - 1 - int(below(std::min<size_t>(parts.size(), 2 * kProbesOnALine)));
      line.probes.push_back({chosen->text, chosen->buffer});
      format += " %.17g";
      values += !chosen->flag.empty()
                    ? fmt::format(", {} ? (double){} : {:.1f}", chosen->flag, chosen->text, ProbedKernel::kNotSet)
                : !chosen->buffer.empty() ? fmt::format(", (double)({} - {})", chosen->text, chosen->buffer)
                                          : ", (double)" + chosen->text;
      parts.erase(chosen);
    }
    for (const std::string& name : ended_) {
      if (std::ranges::count(names_, name, &Name::name) == 0 && line.out_of_scope.size() < 3)
        line.out_of_scope.push_back(name);
    }
    add(statement, fmt::format(R"(printf("{}\n", {}); {})", format, values, statement));
  }

  void braces(const std::string& head, int depth, const std::string& counter = "", const std::string& last = "") {
    const size_t outer = names_.size();
    add(head + " {");
    if (!counter.empty()) names_.push_back({counter, {{counter, false}}});
    statements(2 + int(below(4)), depth + 1);
    if (!last.empty()) add(last);
    add("}");
    for (; names_.size() > outer; names_.pop_back()) ended_.insert(ended_.begin(), names_.back().name);
  }

  void statements(int count, int depth) {
    const size_t scope_start = names_.size();
    for (int i = 0; i < count; ++i) {
      const size_t kind = below(depth < 2 ? 10 : 7);
      const std::string counter = fmt::format("i{}", serial_++);
      if (kind < 4) declare(scope_start);
      if (kind >= 4 && kind < 7) assign();
      if (kind == 7)
        braces(fmt::format("if ({})", test()), depth, "", !is_in_kernel() && below(2) == 0 ? "return 9;" : "");
      if (kind == 7 && below(2) == 0) braces("else", depth);
      if (kind > 7)
        braces(fmt::format("for (int {0} = 0; {0} < 1 + threadIdx.x % 3; ++{0})", counter), depth, counter,
               below(3) == 0 ? fmt::format("if ({}) break;", test()) : "");
      if (below(5) == 0) probe();
    }
    probe();
  }

  void function(const std::string& head, const std::string& constant = "") {
    add(head);
    names_ = {{"a", {{"a"}}}, {"b", {{"b"}}}};
    if (!constant.empty()) names_.push_back({constant, {{constant, false}}});
    statements(4, 1);
    probe(fmt::format("return {};", number()));
    add("}");
    ended_.clear();
    functions_ = {"inlined", "called", "generic<float, 2>", "generic<int, 3>"};
    functions_.resize(constant.empty() ? ++plain_functions_ : functions_.size());
  }

  std::mt19937 random_;
  ProbedKernel kernel_;
  int line_ = 0;
  int serial_ = 0;
  std::vector<Name> names_;
  std::vector<std::string> ended_;
  std::vector<std::string> functions_;
  size_t plain_functions_ = 0;
};

}  // namespace

ProbedKernel probed_kernel(unsigned seed) { return KernelWriter(seed).write(); }

}  // namespace warploom::test
