#include "app/debug/listing.h"

#include <algorithm>
#include <set>

#include "app/debug/pinning.h"
#include "app/run/declared_variables.h"
#include "sim/core/text.h"
#include "sim/source/declarations.h"

namespace warploom::debug {
namespace {

std::shared_ptr<ptx::Module> module_of(const app::Code& code, const app::Sources& sources) {
  const auto module = std::make_shared<ptx::Module>(ptx::parse(code.ptx, code.file + ".ptx"));
  app::read_declarations(*module, sources);
  return module;
}

std::shared_ptr<ptx::Module> unpinned(std::shared_ptr<ptx::Module> module, const app::Sources& sources,
                                      ptx::DebugInfo& info) {
  locate_by_pins(*module, sources, info);
  remove_pins(*module);
  return module;
}

int entry_of(const ptx::Module& module, const app::Code& code) {
  const auto found = std::ranges::find(module.functions, code.symbol, &ptx::Function::name);
  if (found == module.functions.end()) refuse("code.missing"_id, {{"format", "PTX"}, {"kernel", code.name}});
  return int(found - module.functions.begin());
}

// These stand for their line only if they are the first of it, as a `break` is. Other jumps merely lead out of a
// branch, and a constant bears the line that used its value first.
bool may_stray(const ptx::Instruction& it) {
  if (it.is(ptx::Opcode::bra)) return !it.guard;
  using Kind = ptx::Operand::Kind;
  return it.is(ptx::Opcode::mov) && (it.operands.back().is(Kind::integer) || it.operands.back().is(Kind::f32));
}

}  // namespace

bool is_same_file(const std::string& a, const std::string& b) {
  return os::Path(a).filename() == os::Path(b).filename();
}

Listing::Listing(std::shared_ptr<const app::Code> code, app::Sources sources)
    : code_(std::move(code)),
      sources_(std::move(sources)),
      module_(module_of(*code_, sources_)),
      info_(*module_),
      kernel_(unpinned(module_, sources_, info_), entry_of(*module_, *code_), {}),
      marks_(module_->instructions.size()),
      births_(info_.variables.size(), -1) {
  for (const gpu::SourceFile& file : sources_.files) {
    macros_.merge(source::macros_in(file.text));
    const source::Syntax syntax(file.text);
    for (const source::Variable& it : source::variables_in(syntax.root())) declared_.insert(it.name);
    for (const auto& [number, name] : module_->files) {
      if (is_same_file(name, file.name)) continued_[number] = continued_lines(syntax.root());
    }
  }
  for (const std::string& define : sources_.defines) {
    const size_t equals = define.find('=');
    macros_[define.substr(0, equals)] = equals == std::string::npos ? "1" : define.substr(equals + 1);
  }
  const std::vector<int> line_of = mark_lines();
  if (lines_.empty()) refuse("debug.no_source"_id, {{"kernel", code_->name}});
  mark_loops(line_of);
  mark_variables(line_of);
  mark_registers();
}

int Listing::statement_line(const ptx::SourceLine& place) const {
  const auto file = continued_.find(place.file);
  return file != continued_.end() && file->second.contains(place.line) ? file->second.at(place.line) : place.line;
}

// Returns each instruction's line, or -1.
std::vector<int> Listing::mark_lines() {
  std::vector<int> line_of(marks_.size(), -1);
  std::map<Line, int> known;
  for (const ptx::Segment& segment : kernel_.flow.segments) {
    marks_[segment.first].segment = kernel_.flow.segment_of[segment.first];
    for (int i = segment.first, last = -1; i < segment.end; ++i) {
      const ptx::SourceLine place = info_.lines[i];
      const auto file = module_->files.find(place.file);
      if (place.line == 0 || info_.scope_of[i] < 0 || file == module_->files.end() ||
          file->second.starts_with(ptx::kToolkitFolder))
        continue;
      const Line line{info_.scopes[info_.scope_of[i]].frame, {place.file, statement_line(place)}};
      const auto [entry, is_new] = known.try_emplace(line, int(lines_.size()));
      if (is_new) lines_.push_back(line);
      if (!is_new && may_stray(kernel_.instruction(i))) continue;
      line_of[i] = entry->second;
      if (std::exchange(last, line_of[i]) != line_of[i]) marks_[i].line = line_of[i];
    }
  }
  return line_of;
}

void Listing::mark_loops(const std::vector<int>& line_of) {
  const ptx::Flow& flow = kernel_.flow;
  std::vector<std::set<int>> lines(flow.nest.loops.size());
  flow.for_each_instruction([&](int i) {
    const int innermost = flow.nest.loop_of[flow.segment_of[i]];
    for (int loop = innermost; loop != LoopNest::kNone && line_of[i] >= 0; loop = flow.nest.loops[loop].parent)
      lines[loop].insert(line_of[i]);
  });
  for (size_t loop = 0; loop < lines.size(); ++loop) {
    // The lines of what is inlined into it do not count.
    const auto inlinings = [&](int line) { return info_.scopes[lines_[line].frame].inlinings; };
    if (lines[loop].empty()) continue;
    const int own = std::ranges::min(lines[loop], {}, inlinings);
    if (std::ranges::count(lines[loop], inlinings(own), inlinings) > 1) continue;
    Mark& head = marks_[flow.segments[flow.nest.loops[loop].header].first];
    head.line = own;
    head.repeats_line = true;
  }
}

void Listing::mark_variables(const std::vector<int>& line_of) {
  for (int index = 0; index < int(info_.variables.size()); ++index) {
    const ptx::SourceVariable& variable = info_.variables[index];
    for (const ptx::Location& it : variable.locations) {
      if (it.from >= 0 && it.from < int(marks_.size())) marks_[it.from].relocates.push_back(index);
    }
    if (variable.scope < 0 || variable.is_parameter) continue;
    const ptx::SourceScope& scope = info_.scopes[variable.scope];
    const auto is_at_or_past = [&](int line) {
      return line >= 0 && lines_[line].frame == scope.frame &&
             lines_[line].place.line >= statement_line({lines_[line].place.file, variable.line});
    };
    const int birth =
        int(std::find_if(line_of.begin() + scope.first, line_of.begin() + scope.end, is_at_or_past) - line_of.begin());
    // A constant has no instruction of its own, and has its value as soon as the next line is reached.
    const bool is_constant = variable.locations.front().kind == ptx::Location::Kind::constant;
    births_[index] = is_constant && variable.name.starts_with(kValueOf) ? -1 : birth - int(is_constant);
    if (birth < scope.end) marks_[birth].declares.push_back(index);
  }
}

void Listing::mark_registers() {
  using Kind = ptx::Location::Kind;
  for (const ptx::SourceVariable& variable : info_.variables) {
    for (const ptx::Location& it : variable.locations) {
      if (it.kind == Kind::reg || it.kind == Kind::pointed_to) remembered_.insert(it.index);
    }
  }
  kernel_.flow.for_each_instruction([&](int i) {
    const ptx::Instruction& it = kernel_.instruction(i);
    if (it.is(ptx::Opcode::mov) && it.operands.back().is(ptx::Operand::Kind::variable) &&
        module_->variables[it.operands.back().index].space == ptx::Space::local)
      remembered_.insert(frames_.try_emplace(it.operands.back().index, it.operands.front().index).first->second);
    it.for_each_written([&](int reg) {
      if (remembered_.contains(reg)) marks_[i].remembered.push_back(reg);
    });
  });
}

std::vector<bool> Listing::lines_at(const std::string& file, int number) const {
  std::vector<bool> chosen(lines_.size());
  int next = INT32_MAX;
  for (int i = 0; i < int(lines_.size()); ++i) {
    const ptx::SourceLine& place = lines_[i].place;
    if (!is_same_file(file_of(i), file)) continue;
    chosen[i] = place.line == statement_line({place.file, number});
    if (place.line > number) next = std::min(next, place.line);
  }
  if (std::ranges::count(chosen, true) > 0) return chosen;
  refuse(sentences({{"debug.no_code"_id, {{"file", file}, {"line", number}}},
                    next == INT32_MAX ? Message() : Message("debug.next_code"_id, {{"line", next}})}));
}

std::vector<const ptx::SourceVariable*> Listing::parameters() const {
  std::vector<const ptx::SourceVariable*> all;
  for (const ptx::SourceVariable& it : info_.variables) {
    if (it.is_parameter && it.scope == info_.scope_of[kernel_.entry().first]) all.push_back(&it);
  }
  if (all.size() != kernel_.entry().parameters.size()) all.clear();
  return all;
}

bool Listing::is_live(int reg, int instruction) const {
  const ptx::Flow& flow = kernel_.flow;
  std::set<int> seen;
  for (std::vector<int> starts{instruction}; !starts.empty();) {
    const int start = starts.back();
    starts.pop_back();
    const int segment = flow.segment_of[start];
    bool is_read = false;
    bool is_written = false;
    for (int i = start; i < flow.segments[segment].end && !is_written; ++i) {
      kernel_.instruction(i).for_each_read([&](int it) { is_read |= it == reg; });
      kernel_.instruction(i).for_each_written([&](int it) { is_written |= it == reg; });
    }
    if (is_read) return true;
    for (const int next : flow.successors[segment]) {
      if (!is_written && seen.insert(next).second) starts.push_back(flow.segments[next].first);
    }
  }
  return false;
}

std::shared_ptr<const Listing> compile_listing(app::Job job, int architecture, const gpu::Compiler& compiler,
                                               Progress* progress,
                                               const std::vector<std::shared_ptr<const app::Code>>& saved) {
  const std::string& file = job.request.files.front().name;
  if (lower_case(file).ends_with(".ptx")) refuse("debug.only_ptx"_id, {{"file", file}});
  job.request.as_written = true;
  job.request.max_registers = 0;
  app::Job pinned = job;
  for (gpu::SourceFile& it : pinned.request.files) it.text = with_pins(it.text);
  const auto code_for = [&](const app::Job& it) {
    const auto known = std::ranges::find(saved, code_key(it, architecture), &app::Code::key);
    return known != saved.end() ? *known : app::compile(it, architecture, compiler, progress);
  };
  std::shared_ptr<const app::Code> code;
  try {
    code = code_for(pinned);
  } catch (const InputError&) {
    code = code_for(job);
  }
  return std::make_shared<const Listing>(code, app::sources_of(job));
}

}  // namespace warploom::debug
