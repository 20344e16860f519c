// A kernel that was compiled for debugging, and where in its instructions the source's lines and variables begin.
#pragma once

#include <set>

#include "app/run/code.h"
#include "sim/ptx/debug_info.h"

namespace warploom::debug {

// One line of one function. Each inlined copy of a function has lines of its own.
struct Line {
  int frame;  // a scope
  ptx::SourceLine place;
  auto operator<=>(const Line&) const = default;
};

class Listing {
 public:
  // What happens to the debugger's picture of a thread when it comes to an instruction.
  struct Mark {
    int line = -1;                // among lines(), if a thread may be new to it here
    int segment = -1;             // that starts here
    bool repeats_line = false;    // it is the head of a loop that is all on one line
    std::vector<int> declares;    // these variables have no value from here on
    std::vector<int> relocates;   // these move to another register
    std::vector<int> remembered;  // the registers that it writes, and that hold a variable or a frame's address
  };

  // `code` is the kernel with its pins in, and `sources` are the user's own. Throws InputError.
  Listing(std::shared_ptr<const app::Code> code, app::Sources sources);

  const app::Code& code() const { return *code_; }
  const PreparedKernel& kernel() const { return kernel_; }
  const ptx::Module& module() const { return *kernel_.module; }
  const ptx::DebugInfo& info() const { return info_; }
  const std::vector<Line>& lines() const { return lines_; }
  const Mark& mark(int instruction) const { return marks_[instruction]; }
  const std::map<std::string, std::string>& macros() const { return macros_; }

  const std::string& file_of(int line) const { return module().files.at(lines_[line].place.file); }
  // For each of lines(), whether it is this one of the source. Throws InputError if none is.
  std::vector<bool> lines_at(const std::string& file, int number) const;

  // The kernel's, in order. None if the compiler does not describe them all.
  std::vector<const ptx::SourceVariable*> parameters() const;
  bool is_in_source(const std::string& name) const { return declared_.contains(name); }
  // False until the line that declares it has run.
  bool is_declared(int variable, int instruction) const { return instruction > births_[variable]; }
  // Whether the register may yet be read before it is written again.
  bool is_live(int reg, int instruction) const;
  bool is_remembered(int reg) const { return remembered_.contains(reg); }
  // The register in which a function keeps the address of its local memory; -1 if there is none.
  int register_for(int ptx_variable) const { return frames_.contains(ptx_variable) ? frames_.at(ptx_variable) : -1; }

 private:
  int statement_line(const ptx::SourceLine& place) const;
  std::vector<int> mark_lines();
  void mark_loops(const std::vector<int>& line_of);
  void mark_variables(const std::vector<int>& line_of);
  void mark_registers();

  std::shared_ptr<const app::Code> code_;
  app::Sources sources_;
  std::shared_ptr<ptx::Module> module_;
  ptx::DebugInfo info_;
  PreparedKernel kernel_;
  std::map<int, std::map<int, int>> continued_;  // by file
  std::map<std::string, std::string> macros_;
  std::set<std::string> declared_;
  std::vector<Line> lines_;
  std::vector<Mark> marks_;
  std::vector<int> births_;  // by variable
  std::map<int, int> frames_;
  std::set<int> remembered_;
};

// Compiles a job's kernel with -G and with pins, or without them if the compiler will not take them.
// It takes the code from `saved` if that has it. Throws InputError.
std::shared_ptr<const Listing> compile_listing(app::Job job, int architecture, const gpu::Compiler& compiler,
                                               Progress* progress,
                                               const std::vector<std::shared_ptr<const app::Code>>& saved = {});

bool is_same_file(const std::string& a, const std::string& b);

}  // namespace warploom::debug
