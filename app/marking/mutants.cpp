#include "app/marking/mutants.h"

#include <algorithm>
#include <ranges>

#include "sim/core/text.h"
#include "sim/source/declarations.h"

namespace warploom::app {
namespace {

using Syntactic = source::Node;

// The slips that people make, from what is right to what they write instead.
const std::map<std::string_view, std::string_view> kSlips{
    {"<", "<="},  {"<=", "<"}, {">", ">="}, {">=", ">"}, {"==", "!="}, {"!=", "=="}, {"&&", "||"},
    {"||", "&&"}, {"+", "-"},  {"-", "+"},  {"*", "+"},  {"/", "%"},   {"%", "/"},   {"<<", ">>"},
    {">>", "<<"}, {"^", "|"},  {"&", "|"},  {"|", "&"},  {"+=", "="},  {"-=", "+="}, {"*=", "="}};

bool has_words(Syntactic node, std::initializer_list<std::string_view> words) {
  return std::ranges::any_of(words, [&](auto word) { return node.text().find(word) != std::string_view::npos; });
}

class Mutator {
 public:
  Mutator(const std::string& text, const Plan& plan, const Trial& answer) : text_(text), plan_(plan), answer_(answer) {
    const source::Syntax syntax(text);
    for (const source::Function& function : source::functions_in(syntax.root())) {
      const std::string& wanted = answer.side().code->name;
      const bool is_the_kernel =
          function.is_kernel() && ("::" + wanted.substr(0, wanted.find('<'))).ends_with("::" + function.name);
      if (is_the_kernel || function.is("__device__") || function.is("__tile__")) add_slips(function.body());
      if (is_the_kernel) add_short_cuts(function);
    }
  }

  std::vector<Mutant> mutants;

 private:
  // Lines keep their numbers, so that a verdict's are the answer's.
  std::string with(Syntactic node, const std::string& instead) const {
    const auto lost = std::ranges::count(node.text(), '\n') - std::ranges::count(instead, '\n');
    return std::string(text_).replace(node.first(), node.end() - node.first(),
                                      instead + std::string(std::max<ptrdiff_t>(lost, 0), '\n'));
  }

  void add(Syntactic node, const std::string& instead, const Message& change) {
    mutants.push_back({with(node, instead), node.line(), change});
  }

  void replace(Syntactic node, const std::string& instead) {
    add(node, instead, {"mutant.replaced"_id, {{"old", node.text()}, {"new", instead}}});
  }

  void add_slips(Syntactic body) {
    for (const Syntactic node : body.all({"binary_expression", "assignment_expression"})) {
      const Syntactic sign = node.field("operator");
      if (kSlips.contains(sign.text())) replace(sign, std::string(kSlips.at(sign.text())));
    }
    // An array that is one longer does no harm.
    for (const Syntactic node : body.all({"number_literal"})) {
      if (node.parent().kind() != "array_declarator") replace(node, fmt::format("({} + 1)", node.text()));
    }
    for (const Syntactic node : body.all({"field_expression"})) {
      const std::string_view axis = node.field("field").text();
      if (axis == "x" || axis == "y")
        replace(node, fmt::format("{}.{}", node.field("argument").text(), axis == "x" ? 'y' : 'x'));
    }
    for (const Syntactic node : body.all({"if_statement"})) add(node.field("condition"), "(true)", "mutant.no_test"_id);
    for (const Syntactic node : body.all({"expression_statement"})) add(node, ";", "mutant.no_statement"_id);
  }

  void add_short_cuts(const source::Function& kernel) {
    const Syntactic body = kernel.body();
    const std::vector<Passed>& arguments = answer_.job().arguments;
    for (size_t i = 0; i < std::min(arguments.size(), kernel.parameters.size()); ++i) {
      const std::string& name = kernel.parameters[i].name;
      const Passed& passed = arguments[i];
      if (!passed.scalar) {
        add_lazy_reads(body, name, plan_.arguments[i]);
        continue;
      }
      const std::string value = format_element(*passed.scalar, reinterpret_cast<const std::byte*>(passed.bytes.data()));
      add(body, fmt::format("{{ using Type = decltype({0}); {{ Type {0} = {1}; {2} }} }}", name, value, body.text()),
          {"mutant.fixed"_id, {{"name", name}, {"value", value}}});
    }
    const LaunchShape& shape = answer_.job().shape;
    if (answer_.side().kernel() == nullptr || shape.grid.volume() * shape.block.volume() == 1) return;
    if (has_words(body, {"sync", "__shared__", "asm"})) return;
    add(body,
        fmt::format("{{ if (blockIdx.x | blockIdx.y | blockIdx.z | threadIdx.x | threadIdx.y | threadIdx.z) return; "
                    "auto at = [](unsigned n, dim3 d) {{ return make_uint3(n % d.x, n / d.x % d.y, n / d.x / d.y); }}; "
                    "for (unsigned b_ = 0; b_ < gridDim.x * gridDim.y * gridDim.z; ++b_) "
                    "for (unsigned t_ = 0; t_ < blockDim.x * blockDim.y * blockDim.z; ++t_) "
                    "[=](uint3 blockIdx, uint3 threadIdx) mutable {}(at(b_, gridDim), at(t_, blockDim)); }}",
                    body.text()),
        "mutant.serial"_id);
  }

  // Every read of an input at once: cut down to an integer, or worked out from the task's own `init`.
  void add_lazy_reads(Syntactic body, const std::string& name, const Argument& argument) {
    std::vector<Syntactic> reads = body.all({"subscript_expression"});
    std::erase_if(reads, [&](Syntactic it) {
      const bool is_written = it.parent().kind() == "assignment_expression" && it.parent().field("left") == it;
      return it.field("argument").text() != name || is_written || it.parent().kind() == "pointer_expression";
    });
    if (reads.empty()) return;
    const auto add_for_all = [&](const std::function<std::string(Syntactic)>& rewrite, const Message& change) {
      std::string source = text_;
      size_t end = source.size();
      for (const Syntactic read : std::views::reverse(reads)) {
        if (read.end() <= end) source.replace(end = read.first(), read.text().size(), rewrite(read));
      }
      mutants.push_back({source, reads.front().line(), change.with({"name", name})});
    };
    if (is_float(argument.element))
      add_for_all([](Syntactic read) { return fmt::format("float(int({}))", read.text()); }, "mutant.truncated"_id);
    if (!argument.init || argument.init->names() != std::vector<std::string>{"i"}) return;
    const auto worked_out = [&](Syntactic read) {
      const std::string_view index = read.text().substr(read.text().find('[') + 1);
      return fmt::format("[](long long i) {{ return {}; }}({})", argument.init->text(),
                         index.substr(0, index.size() - 1));
    };
    add_for_all(worked_out, "mutant.not_read"_id);
  }

  const std::string& text_;
  const Plan& plan_;
  const Trial& answer_;
};

// What the PTX does, without the lines that say where each instruction came from.
std::vector<std::string_view> essence_of(const Code& code) {
  std::vector<std::string_view> lines = split(code.tiles != nullptr ? code.tile_ir : code.ptx, '\n');
  std::erase_if(lines, [](std::string_view it) { return trimmed(it).starts_with(".loc") || trimmed(it).empty(); });
  return lines;
}

void decide_fate(Mutant& mutant, const Marker& marker, const Settings& settings, Progress* progress) {
  Scenario changed = marker.task();
  changed.files[changed.main.at(settings).source] = mutant.source;
  const Mark mark = marker.mark(changed, progress);
  mutant.verdict = mark.first();
  if (mutant.verdict.kind == "compile" || !mark.fault.empty()) {
    mutant.fate = Mutant::Fate::not_compiled;
  } else if (!mark.passes()) {
    mutant.fate = Mutant::Fate::caught;
  } else if (const auto code = marker.compiled(changed, settings, progress);
             essence_of(*code) == essence_of(*marker.answers().front()->side().code)) {
    mutant.fate = Mutant::Fate::same_code;
  }
}

}  // namespace

std::vector<Mutant> try_mutants(const Marker& marker, int threads, Progress& progress) {
  const Settings& settings = marker.first_settings();
  const Plan& plan = marker.task().main.at(settings);
  std::vector<Mutant> mutants = Mutator(marker.task().files.at(plan.source), plan, *marker.answers().front()).mutants;
  if (mutants.empty()) refuse("mutant.none"_id, {{"file", plan.source}});
  std::ranges::stable_sort(mutants, {}, &Mutant::line);
  share_out(mutants.size(), threads, progress,
            [&](size_t i, Progress* part) { decide_fate(mutants[i], marker, settings, part); });
  return mutants;
}

}  // namespace warploom::app
