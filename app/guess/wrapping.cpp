#include "app/guess/wrapping.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "app/guess/clipping.h"
#include "app/guess/launch_notes.h"
#include "app/guess/names.h"
#include "app/guess/undeclared.h"
#include "sim/core/source_text.h"
#include "sim/core/text.h"
#include "sim/source/declarations.h"

namespace warploom::app {
namespace {

// For a launch that comes with no kernel.
constexpr const char* kEveryThreadWrites = R"(
int block_number = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
int thread_number = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
out[block_number * blockDim.x * blockDim.y * blockDim.z + thread_number] = thread_number;)";

bool contains_text(std::string_view text, std::string_view part) { return text.find(part) != std::string_view::npos; }

bool is_hosts_statement(std::string_view head, std::string_view whole) {
  const bool is_function = whole.ends_with('}') && head.ends_with(')') && !has_word(head, "if for while switch") &&
                           !contains_text(head, "=");
  return is_function || has_word(head, "dim3 malloc free cout") || contains_text(whole, "<<<") ||
         head.starts_with("cuda") || contains_text(head, "(cuda") || contains_text(head, "= cuda");
}

// What a tutorial takes for granted. Short names count only where they are used as indices.
std::string usual_meaning_of(const Undeclared& it, bool works_within_a_block) {
  const std::string name = lower_case(it.name);
  const char* across = "blockIdx.x * blockDim.x + threadIdx.x";
  if (is_one_of(name, "tid threadid thread_id")) return works_within_a_block ? "threadIdx.x" : across;
  if (is_one_of(name, "i idx index id gid col globalidx global_id") || (name == "x" && it.is_integer)) return across;
  if (name == "row" || (is_one_of(name, "j y") && it.is_integer)) return "blockIdx.y * blockDim.y + threadIdx.y";
  if (is_one_of(name, "tx ty tz bx by bz"))
    return fmt::format("{}.{}", name[0] == 't' ? "threadIdx" : "blockIdx", name[1]);
  if (is_one_of(name, "lid localidx local_id") || (name == "t" && it.is_integer)) return "threadIdx.x";
  if (is_one_of(name, "lane laneid lane_id")) return "threadIdx.x % 32";
  if (is_one_of(name, "warp wid warpid warp_id")) return "threadIdx.x / 32";
  if (name == "mask" && it.is_integer) return "0xffffffff";
  return it.is_a_condition ? "threadIdx.x % 2 == 0" : "";
}

class Wrapper {
 public:
  explicit Wrapper(std::string_view text)
      : has_launch_(contains_text(text, "<<<") || !noted_launch(text, "k", true).host_code.empty()) {
    std::string statements;
    for (const std::string_view line : split(text, '\n')) {
      const bool is_for_the_file =
          trimmed(line).starts_with("#include") || (trimmed(line).starts_with("#define") && !line.ends_with('\\'));
      (is_for_the_file ? above_ : statements) += std::string(line) + '\n';
    }
    body_ = with_parts_rewritten(
        statements, [this](std::string_view head, std::string_view whole) { return sorted_out(head, whole); });
    const std::string code = only_code(body_);
    if (has_launch_ && !contains_text(code, "Idx") && code.find_first_of("[{") == std::string::npos &&
        !has_word(code, "printf"))
      body_ += kEveryThreadWrites;
  }

  std::string source() {
    if (trimmed(only_code(body_)).empty()) return "";
    const source::Syntax syntax(fmt::format("{}void pasted({}) {{\n{}}}", above_, listed(parameters_), body_));
    works_within_a_block_ = has_word(body_, "__syncthreads __shared__");
    const std::vector<Undeclared> names = undeclared_in(syntax, above_ + body_);
    works_within_a_block_ |= std::ranges::any_of(names, [](const Undeclared& it) { return is_shared_array(it); });
    for (const Undeclared& it : names) {
      if (!it.is_called && !it.is_macro()) declare(it, syntax.root());
    }
    const std::string inside = prologue_ + std::string(trimmed(body_));
    std::string indented;
    for (const std::string_view line : split(inside, '\n'))
      indented += line.empty() ? "\n" : fmt::format("  {}\n", line);
    return fmt::format("{}{}{}) {{\n{}}}\n", above_, kWrappedHead, listed(parameters_), indented);
  }

 private:
  static bool is_shared_array(const Undeclared& it) {
    return it.subscripts > 0 && (has_one_of(it.name, "shared smem shmem sdata sh tile cache") ||
                                 it.name.starts_with("s_") || is_one_of(it.name, "s As Bs"));
  }

  std::string move_above(std::string_view code) {
    (above_ += code) += '\n';
    return "";
  }

  // What is left of a part in the kernel.
  std::string sorted_out(std::string_view head, std::string_view whole) {
    const bool is_type = has_word(head.substr(0, head.find(' ')), "struct class union enum typedef") &&
                         (contains_text(whole, "{") || head.starts_with("typedef"));
    if (is_type || has_word(head, "__device__ __constant__")) return move_above(whole);
    if (is_hosts_statement(head, whole)) return as_comment(whole);
    const source::Syntax syntax(whole);
    if (!syntax.root().part(0).is({"declaration"}) || has_word(head, "__shared__ const")) return std::string(whole);

    // A pointer or a large array with no value stands for memory that the host has filled.
    const std::vector<source::Variable> all = source::declared_by(syntax.root().part(0));
    const auto is_memory = [](const source::Variable& it) {
      const bool is_large = it.is_array && (it.extents[0].size() > 2 || it.extents[0] == "N" || it.extents[0] == "n");
      return !it.value && (it.pointers > 0 || is_large);
    };
    if (all.size() == 1 && !all[0].value && !is_memory(all[0]) && has_array_members(all[0].type))
      return move_above("__device__ " + std::string(whole));
    if (all.empty() || !std::ranges::all_of(all, is_memory)) return std::string(whole);
    for (const source::Variable& it : all) {
      if (has_word(listed(parameters_), it.name)) continue;
      std::string extents;
      for (size_t i = 1; i < it.extents.size(); ++i) extents += "[" + it.extents[i] + "]";
      parameters_.push_back(extents.empty() ? fmt::format("{}* {}", it.type, it.name)
                                            : fmt::format("{} {}[]{}", it.type, it.name, extents));
    }
    return as_comment(whole);
  }

  bool has_array_members(const std::string& type) const {
    const source::Syntax syntax(above_);
    return std::ranges::any_of(syntax.root().all({"struct_specifier"}), [&](source::Node it) {
      return it.field("name").text() == type && contains_text(it.text(), "[");
    });
  }

  // The struct of the fragment that has the members which are used, or else one that is made up.
  std::string struct_for(const Undeclared& it, source::Node root) {
    for (const source::Node record : root.all({"struct_specifier"})) {
      const std::string_view body = record.field("body").text();
      const bool has_arrays = body.find_first_of("[*") != std::string_view::npos;
      if ((it.has_indexed_members && !has_arrays) ||
          !std::ranges::all_of(it.members, [&](const auto& member) { return has_word(body, member); }))
        continue;
      if (has_arrays && !it.has_indexed_members && it.subscripts > 0) continue;
      return std::string((record.field("name") ? record.field("name") : record.parent().field("declarator")).text());
    }
    if (!it.has_indexed_members &&
        std::ranges::all_of(it.members, [](const auto& member) { return is_one_of(member, "x y z w"); }))
      return "float4";
    above_ += fmt::format("struct {0}_type {{ float {1}{2}; }};\n", it.name, it.has_indexed_members ? "*" : "",
                          fmt::join(it.members, it.has_indexed_members ? ", *" : ", "));
    return it.name + "_type";
  }

  void declare(const Undeclared& it, source::Node root) {
    const std::string type = !it.members.empty() ? struct_for(it, root) : it.is_integer ? "int" : "float";
    const std::string meaning =
        it.subscripts == 0 && it.members.empty() ? usual_meaning_of(it, works_within_a_block_) : "";
    if (!meaning.empty()) {
      prologue_ += fmt::format("int {} = {};\n", it.name, meaning);
    } else if (is_shared_array(it)) {
      const bool may_be_long = has_launch_ && contains_text(only_code(body_), "*");
      prologue_ += fmt::format("__shared__ {} {}{};\n", type, it.name,
                               it.subscripts > 1 ? "[32][32]"
                               : may_be_long     ? "[8192]"
                                                 : "[1024]");
    } else if (it.subscripts > 1) {
      parameters_.push_back(fmt::format("{} {}[]{}", type, it.name, has_word(only_code(body_), "N") ? "[N]" : "[64]"));
    } else if (it.subscripts == 0 && (it.has_address_taken || has_array_members(type))) {
      above_ += fmt::format("__device__ {} {};\n", type, it.name);
    } else if (it.subscripts == 0 && it.is_assigned) {
      prologue_ += fmt::format("{} {} = threadIdx.x;\n", type, it.name);
    } else {
      parameters_.push_back(fmt::format("{}{} {}", type, it.subscripts > 0 ? "*" : "", it.name));
    }
  }

  bool has_launch_;
  bool works_within_a_block_ = false;
  std::string above_;
  std::vector<std::string> parameters_;
  std::string prologue_;
  std::string body_;
};

}  // namespace

std::string wrapped_in_a_kernel(std::string_view text) { return Wrapper(text).source(); }

}  // namespace warploom::app
