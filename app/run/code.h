// One kernel, compiled for one architecture: what a trace file keeps of it, and what is read from that.
#pragma once

#include <memory>
#include <string>

#include "app/run/sources.h"
#include "app/scenario/job.h"
#include "sim/kernel/kernel.h"
#include "sim/launch/prepared_kernel.h"
#include "sim/tile/module.h"
#include "sim/trace/trace.h"

namespace warploom::app {

struct Code {
  std::string key;  // see code_key()
  std::string name;
  std::string symbol;
  std::string file;
  std::string compiler;
  std::string log;
  int architecture = 0;
  bool as_written = false;
  std::string ptx;  // of a SIMT kernel
  sass::Code machine;
  std::string tile_ir;        // of a tile kernel
  std::string host_function;  // of the threads beneath one: see hidden_parameters.h

  // These are not saved.
  std::string cubin;
  std::shared_ptr<const PreparedKernel> threads;
  std::shared_ptr<const tile::Module> tile_module;
  const tile::Function* tiles = nullptr;
  bool knows_declarations = false;  // it was read with its sources

  // The tile compiler chooses the block of the threads beneath.
  Dim3 block_beneath() const {
    return threads->entry().required_threads.value_or(Dim3{uint32_t(std::max(machine.required_threads, 1))});
  }

  // Fills in `threads` or `tiles` from the saved part. The sources give arrays their shapes. Throws InputError.
  void read(const Sources& sources = {});
};

Sources sources_of(const Job& job);

std::shared_ptr<const Code> compile(const Job& job, int architecture, const gpu::Compiler& compiler,
                                    Progress* progress);

// The SIMT kernel that the tile compiler generated, recovered from its cubin.
std::shared_ptr<const Code> threads_beneath(const Code& tiles, std::string cubin);

// Lays the job's arguments out for the kernel. Throws InputError if they do not fit its signature.
Inputs bind(const Job& job, const Code& code);

}  // namespace warploom::app
