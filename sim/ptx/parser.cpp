// Reads PTX's directives and statements into a Module.
#include <algorithm>
#include <charconv>
#include <tuple>

#include "sim/core/error.h"
#include "sim/core/text.h"
#include "sim/ptx/declarations.h"
#include "sim/ptx/operands.h"

namespace warploom::ptx {
namespace {

class Parser {
 public:
  Parser(Module& module, const std::string& file_name)
      : module_(module), lexer_(module.text, file_name), scopes_(module), declarations_(module, lexer_, scopes_) {
    module.files[0] = file_name;
  }

  void parse_module() {
    if (!lexer_.at(".version")) lexer_.fail_expecting("ptx.a_version"_id);
    while (lexer_.peek().kind != Token::Kind::end) parse_top_level();
    resolve_source_lines();
    resolve_aliases();
  }

 private:
  using Position = std::tuple<int, int, int>;  // file, line and column

  void parse_top_level() {
    if (lexer_.accept(".version")) {
      lexer_.take();
    } else if (lexer_.accept(".target")) {
      const std::string_view target = lexer_.word();
      std::from_chars(target.begin() + target.find('_') + 1, target.end(), module_.architecture);
      while (lexer_.accept(",")) lexer_.take();
    } else if (lexer_.accept(".address_size")) {
      if (lexer_.integer() != 64) lexer_.fail("ptx.address_size"_id);
      module_.header_end = lexer_.consumed();
    } else if (lexer_.accept(".file")) {
      parse_file();
    } else if (lexer_.accept(".section")) {
      lexer_.skip_past("}");
    } else if (lexer_.accept(".pragma")) {
      lexer_.skip_past(";");
    } else if (lexer_.accept(".alias")) {
      parse_alias();
    } else if (lexer_.at(".entry") || lexer_.at(".func")) {
      parse_function();
    } else if (!lexer_.accept(".visible") && !lexer_.accept(".extern") && !lexer_.accept(".weak") &&
               !lexer_.accept(".common")) {
      declarations_.parse_statement(function_);
    }
  }

  void parse_file() {
    const int number = int(lexer_.integer());
    if (lexer_.peek().kind != Token::Kind::string) lexer_.fail_expecting("ptx.a_file_name"_id);
    const std::string_view quoted = lexer_.take().text;
    module_.files[number] = text_of_string(quoted);
    while (lexer_.accept(",")) lexer_.take();
  }

  void parse_alias() {
    const auto function = [&] {
      const std::optional<Operand> known = scopes_.find(lexer_.peek().text);
      if (!known || !known->is(Operand::Kind::function)) lexer_.fail_expecting("ptx.a_symbol"_id);
      lexer_.take();
      return known->index;
    };
    const int alias = function();
    lexer_.expect(",");
    aliases_[alias] = function();
    lexer_.expect(";");
  }

  void resolve_aliases() {
    const auto resolve = [&](Operand& it) {
      if (it.is(Operand::Kind::function) && aliases_.contains(it.index)) it.index = aliases_[it.index];
    };
    for (Instruction& instruction : module_.instructions) std::ranges::for_each(instruction.operands, resolve);
    for (Variable& variable : module_.variables)
      std::ranges::for_each(variable.pointers, resolve, &Variable::Pointer::target);
  }

  Dim3 parse_dimensions() {
    std::array<uint32_t, 3> sizes{uint32_t(lexer_.integer()), 1, 1};
    for (int axis = 1; axis < 3 && lexer_.accept(","); ++axis) sizes[axis] = lexer_.integer();
    return {sizes[0], sizes[1], sizes[2]};
  }

  void parse_tuning(Function& function) {
    while (lexer_.at_directive()) {
      const std::string_view directive = lexer_.take().text;
      if (directive == ".pragma") lexer_.skip_past(";");
      while (lexer_.peek().kind == Token::Kind::string || lexer_.at(",")) lexer_.take();
      const Dim3 figures = lexer_.peek().kind == Token::Kind::number ? parse_dimensions() : Dim3{};
      if (directive == ".maxntid") function.max_threads = figures;
      if (directive == ".reqntid") function.required_threads = figures;
      if (directive == ".reqnctapercluster") function.required_cluster = figures;
      if (directive == ".explicitcluster") function.needs_a_cluster = true;
      if (directive == ".blocksareclusters") function.grid_counts_clusters = true;
      if (directive == ".maxclusterrank") function.most_cluster_blocks = int(figures.x);
    }
  }

  // A function may be declared before it is defined, and keeps its index.
  void parse_function() {
    Function function{.is_kernel = lexer_.take().text == ".entry"};
    if (lexer_.accept(".attribute")) declarations_.skip_brackets();
    Lexer ahead = lexer_;
    if (ahead.at("(")) ahead.skip_past(")");
    const std::optional<Operand> known = scopes_.find(ahead.peek().text);
    function_ = known && known->is(Operand::Kind::function) ? known->index : int(module_.functions.size());
    module_.functions.resize(std::max<size_t>(module_.functions.size(), function_ + 1));
    scopes_.declare(ahead.peek().text, Operand::Kind::function, function_);

    scopes_.open();
    function.results = declarations_.parse_parameters(function_);
    function.name = lexer_.word();
    const bool has_list = lexer_.at("(");
    function.parameters = declarations_.parse_parameters(function_);
    function.parameters_end = lexer_.consumed() - has_list;
    parse_tuning(function);
    if (lexer_.accept(";")) {
      scopes_.close();
    } else {
      parse_body(function);
    }
    if (function.is_defined || !module_.functions[function_].is_defined)
      module_.functions[function_] = std::move(function);
    function_ = -1;
  }

  void parse_body(Function& function) {
    lexer_.expect("{");
    function.is_defined = true;
    function.first = int(module_.instructions.size());
    position_ = {};
    lineless_from_ = -1;
    while (scopes_.depth() > 1) {
      if (function.declarations_end == 0 && !lexer_.at_directive()) function.declarations_end = lexer_.peek().offset;
      if (lexer_.at("}") && scopes_.depth() == 2) end_with_return(function);
      parse_statement();
    }
    function.end = int(module_.instructions.size());
  }

  // Running off the end of a function returns from it. The added `ret` has no text of its own.
  void end_with_return(const Function& function) {
    const int next = int(module_.instructions.size());
    if (next > function.first && last_label_ != next) {
      const Instruction& last = module_.instructions.back();
      if (!last.guard && (last.is(Opcode::ret) || last.is(Opcode::exit) || last.is(Opcode::bra))) return;
    }
    const Token& brace = lexer_.peek();
    add({.opcode = Opcode::ret, .ptx_line = brace.line, .begin = brace.offset, .end = brace.offset});
  }

  void parse_statement() {
    const int line = lexer_.peek().line;
    if (lexer_.accept("{")) {
      scopes_.open();
    } else if (lexer_.accept("}")) {
      if (const auto unknown = scopes_.close()) lexer_.fail({"ptx.undeclared"_id, {{"name", *unknown}}}, line);
    } else if (lexer_.accept(".loc")) {
      parse_location();
    } else if (lexer_.accept(".pragma")) {
      lexer_.skip_past(";");
    } else if (lexer_.at_directive()) {
      declarations_.parse_statement(function_);
    } else if (!lexer_.accept(";")) {
      parse_label_or_instruction();
    }
  }

  Position parse_position() { return Position{lexer_.integer(), lexer_.integer(), lexer_.integer()}; }

  // `inlined_at` names only the direct caller. An earlier .loc for that position names the next one out.
  void parse_location() {
    const Position here = parse_position();
    std::vector<SourceLine> chain{{std::get<0>(here), std::get<1>(here)}};
    while (lexer_.accept(",")) {
      if (lexer_.word() == "inlined_at") {
        const Position caller = parse_position();
        const auto outer = chains_.try_emplace(caller, 1, SourceLine{std::get<0>(caller), std::get<1>(caller)}).first;
        chain.insert(chain.end(), outer->second.begin(), outer->second.end());
      } else {
        lexer_.word();
        if (lexer_.accept("+")) lexer_.integer();
      }
    }
    chains_[here] = chain;
    // Line 0 is code that belongs to no line. It goes with what comes before it, unless it follows a label: the text
    // above may then be the other side of a branch, so it goes with the next line.
    if (chain.back().line == 0) {
      if (lineless_from_ < 0) lineless_from_ = int(positions_.size());
      return;
    }
    if (lineless_from_ >= 0 && last_label_ >= lineless_from_)
      std::fill(positions_.begin() + last_label_, positions_.end(), chain);
    lineless_from_ = -1;
    position_ = std::move(chain);
  }

  void parse_label(std::string_view name) {
    const int label = scopes_.define_label(name);
    if (lexer_.accept(".callprototype") || lexer_.accept(".calltargets")) {
      lexer_.skip_past(";");
    } else if (lexer_.accept(".branchtargets")) {
      for (bool more = true; more; more = lexer_.accept(",")) {
        const Operand target = scopes_.find_or_expect_label(lexer_.word());
        if (!target.is(Operand::Kind::label)) lexer_.fail("ptx.target"_id);
        module_.labels[label].table.push_back(target.index);
      }
      lexer_.expect(";");
    } else {
      module_.labels[label].instruction = last_label_ = int(module_.instructions.size());
    }
  }

  void parse_label_or_instruction() {
    Instruction instruction{.ptx_line = lexer_.peek().line, .begin = lexer_.peek().offset};
    if (lexer_.accept("@")) instruction.guard = parse_operand(lexer_, scopes_, Opcode::unknown);
    const std::string_view word = lexer_.word();
    if (lexer_.accept(":")) {
      parse_label(word);
      return;
    }
    const std::vector<std::string_view> parts = split(word, '.');
    instruction.opcode = opcode_named(parts.front());
    for (const std::string_view part : std::span(parts).subspan(1)) {
      if (const auto type = type_named(part)) {
        instruction.types.push_back(*type);
      } else if (const auto space = space_named(part)) {
        instruction.spaces.push_back(*space);
      } else {
        instruction.modifiers.emplace_back(part);
      }
    }
    while (!lexer_.accept(";")) {
      if (!instruction.operands.empty() && !lexer_.accept(",")) lexer_.fail_expecting("ptx.a_separator"_id);
      instruction.operands.push_back(parse_operand(lexer_, scopes_, instruction.opcode));
    }
    instruction.end = lexer_.consumed();
    add(std::move(instruction));
  }

  void add(Instruction instruction) {
    instruction.function = function_;
    module_.instructions.push_back(std::move(instruction));
    positions_.push_back(position_);
  }

  // The .file directives come last, so only now can the user's files be told from the toolkit's.
  void resolve_source_lines() {
    const auto is_users = [&](const SourceLine& at) {
      const auto file = module_.files.find(at.file);
      return at.line != 0 && file != module_.files.end() && !file->second.starts_with(kToolkitFolder);
    };
    for (size_t i = 0; i < positions_.size(); ++i) {
      const std::vector<SourceLine>& chain = positions_[i];
      Instruction& instruction = module_.instructions[i];
      instruction.source = {0, instruction.ptx_line};
      if (!chain.empty() && module_.files.contains(chain.back().file)) instruction.source = chain.back();
      if (const auto own = std::ranges::find_if(chain, is_users); own != chain.end()) instruction.source = *own;
    }
  }

  Module& module_;
  Lexer lexer_;
  Scopes scopes_;
  Declarations declarations_;
  std::map<int, int> aliases_;  // the function that each stands for
  int function_ = -1;
  int last_label_ = -1;
  int lineless_from_ = -1;            // the first instruction since a .loc of line 0
  std::vector<SourceLine> position_;  // the current .loc, then the lines that it was inlined into
  std::vector<std::vector<SourceLine>> positions_;
  std::map<Position, std::vector<SourceLine>> chains_;
};

}  // namespace

Module parse(std::string text, const std::string& file_name) {
  Module module{.text = std::move(text)};
  Parser(module, file_name).parse_module();
  return module;
}

}  // namespace warploom::ptx
