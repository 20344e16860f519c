#include "app/run/code.h"

#include <algorithm>

#include "app/text/text_file.h"
#include "sim/core/error.h"
#include "sim/core/source_text.h"
#include "sim/core/text.h"

namespace warploom::app {
namespace {

std::string without_spaces(std::string name) {
  std::erase(name, ' ');
  return name;
}

std::string choose_symbol(const Job& job, const std::vector<std::string>& symbols) {
  const std::string& file = job.request.files.front().name;
  const std::string wanted = without_spaces(job.kernel);
  std::vector<std::string> names;
  std::vector<std::string> matches;
  for (const std::string& symbol : symbols) {
    const std::string name = without_spaces(names.emplace_back(ptx::readable_name(symbol)));
    if (wanted == symbol || wanted == name) matches.insert(matches.begin(), symbol);
  }
  for (size_t i = 0; matches.empty() && i < symbols.size(); ++i) {
    if (without_spaces(names[i]).ends_with("::" + wanted)) matches.push_back(symbols[i]);
  }
  if (wanted.empty()) matches = symbols;
  if (matches.size() == 1) return matches.front();
  const char* hint = "A template needs its arguments, as in kernel = \"pick<float>\"";
  if (symbols.empty())
    refuse("{}: {} has no kernel{}. {}", job.place, file, wanted.empty() ? "" : " '" + job.kernel + "'", hint);
  if (wanted.empty())
    refuse("{}: {} has several kernels, so say which with `kernel`: {}", job.place, file, listed(names));
  if (!matches.empty())
    refuse("{}: '{}' is overloaded, so name it by its symbol: {}", job.place, job.kernel, listed(matches));
  refuse("{}: {} has no kernel '{}'.{} It has {}. {}", job.place, file, job.kernel, suggestion(job.kernel, names),
         listed(names), hint);
}

gpu::Compiled compile_source(gpu::CompileRequest request, const gpu::Compiler& compiler, Progress* progress) {
  const gpu::SourceFile& source = request.files.front();
  if (lower_case(source.name).ends_with(".ptx")) {
    ptx::parse(source.text, source.name);  // its complaints are clearer than the assembler's
    return compiler.compile_ptx(request, progress);
  }
  try {
    return compiler.compile(request, progress);
  } catch (const InputError&) {
    for (const gpu::SourceFile& file : request.files) {
      if (const std::string pasted = find_pasted_character(file.name, only_code(file.text)); !pasted.empty())
        refuse("{}", pasted);
    }
    throw;
  }
}

// What one of the kernel's parameters will take.
struct Wanted {
  uint32_t bytes;
  std::optional<bool> is_float;
  std::optional<bool> is_pointer;
};

std::vector<Wanted> parameters_of(const Code& code) {
  std::vector<Wanted> all;
  if (code.tiles != nullptr) {
    for (const int value : code.tiles->body.arguments) {
      const tile::Scalar scalar = code.tiles->value_types[value].scalar;
      all.push_back({uint32_t(bytes_of(scalar)), is_float(scalar), scalar == tile::Scalar::pointer});
    }
    return all;
  }
  const std::vector<std::string> declared = ptx::parameter_types(code.symbol);
  for (const int index : code.threads->entry().parameters) {
    const ptx::Variable& variable = code.threads->module->variables[index];
    const std::string type = declared.size() == code.threads->entry().parameters.size() ? declared[all.size()] : "";
    Wanted& wanted = all.emplace_back(uint32_t(variable.bytes));
    if (variable.type > ptx::Type::b64) wanted.is_float = !is_integer(variable.type);
    if (element_named(type)) wanted.is_float = is_float(*element_named(type));
    if (!type.empty() && !variable.is_array) wanted.is_pointer = type.find('*') != std::string::npos;
  }
  return all;
}

void require_fit(const Passed& passed, const Wanted& wanted, size_t position, const Job& job, const Code& code) {
  const bool is_texture = passed.is_buffer && job.buffers[passed.pointers.front().buffer].texture;
  const bool kind_fits =
      passed.scalar ? wanted.is_pointer != true && wanted.is_float != !is_float(*passed.scalar)
                    : !passed.is_buffer || is_texture || (wanted.is_pointer != false && wanted.is_float != true);
  if (kind_fits && passed.bytes.size() == wanted.bytes) return;
  const std::string given = passed.scalar      ? fmt::format("a scalar {}", name_of(*passed.scalar))
                            : passed.is_buffer ? "a buffer"
                                               : fmt::format("a struct of {} bytes", passed.bytes.size());
  const std::string taken = wanted.is_pointer == true ? "a pointer, so give it a `count`"
                            : wanted.is_float
                                ? fmt::format("a scalar {}{}", *wanted.is_float ? 'f' : 'i', 8 * wanted.bytes)
                                : fmt::format("{} bytes", wanted.bytes);
  refuse("{}: '{}' is {}, but parameter {} of {} is {}", passed.place, passed.name, given, position + 1, code.name,
         taken);
}

std::string symbol_of_variable(const Job& job, const Code& code, const Buffer& buffer) {
  std::vector<std::string> names;
  for (size_t i = 0; code.threads && i < code.threads->module->variables.size(); ++i) {
    const ptx::Variable& variable = code.threads->module->variables[i];
    if (variable.space != ptx::Space::global && variable.space != ptx::Space::constant) continue;
    if (names.emplace_back(ptx::readable_name(variable.name)) != buffer.name) continue;
    if (buffer.bytes() <= variable.bytes) return variable.name;
    refuse("{}: the variable '{}' has {} bytes, too few for {}", job.place, buffer.name, variable.bytes,
           counted(buffer.count, "element"));
  }
  refuse("{}: {} has no __device__ or __constant__ variable '{}'.{}", job.place, code.file, buffer.name,
         suggestion(buffer.name, names));
}

}  // namespace

void Code::read() {
  if (!tile_ir.empty()) {
    tile_module = std::make_shared<const tile::Module>(tile::read_bytecode(tile_ir));
    const auto found = std::ranges::find(tile_module->kernels, symbol, &tile::Function::name);
    if (found == tile_module->kernels.end()) refuse("the Tile IR has no kernel '{}'", name);
    tiles = &*found;
    return;
  }
  auto module =
      std::make_shared<const ptx::Module>(ptx::parse(ptx, lower_case(file).ends_with(".ptx") ? file : file + ".ptx"));
  const auto found = std::ranges::find_if(
      module->functions, [&](const ptx::Function& it) { return it.is_kernel && it.is_defined && it.name == symbol; });
  if (found == module->functions.end()) refuse("the PTX has no kernel '{}'", name);
  threads = std::make_shared<const PreparedKernel>(module, int(found - module->functions.begin()), machine);
}

std::shared_ptr<const Code> compile(const Job& job, int architecture, const gpu::Compiler& compiler,
                                    Progress* progress) {
  gpu::CompileRequest request = job.request;
  request.architecture = architecture;
  gpu::Compiled compiled = compile_source(request, compiler, progress);
  std::map<std::string, sass::Code> kernels = sass::read_cubin(compiled.cubin);
  std::vector<std::string> symbols;
  if (!compiled.tile_ir.empty())
    std::ranges::transform(tile::read_bytecode(compiled.tile_ir).kernels, std::back_inserter(symbols),
                           &tile::Function::name);
  const std::vector<std::string> tile_symbols = symbols;
  for (const auto& entry : kernels) {
    if (std::ranges::count(tile_symbols, entry.first) == 0) symbols.push_back(entry.first);
  }

  const std::string symbol = compiled.instance_symbol.empty() ? choose_symbol(job, symbols) : compiled.instance_symbol;
  auto code = std::make_shared<Code>(
      code_key(job, architecture), job.kernel.empty() ? ptx::readable_name(symbol) : job.kernel, symbol,
      request.files.front().name, compiled.compiler, compiled.log, architecture, request.as_written);
  if (std::ranges::count(tile_symbols, symbol) > 0) {
    code->tile_ir = std::move(compiled.tile_ir);
  } else {
    code->ptx = std::move(compiled.ptx);
    code->machine = std::move(kernels[symbol]);
    code->cubin = std::move(compiled.cubin);
  }
  code->read();
  return code;
}

std::shared_ptr<const Code> threads_beneath(const Code& tiles, std::string cubin) {
  auto code = std::make_shared<Code>(tiles.key + "-threads", tiles.name, tiles.symbol, tiles.file, "tileiras", "",
                                     tiles.architecture);
  code->ptx = gpu::with_portable_file_names(sass::embedded_ptx(cubin), {tiles.file});
  // The Tile IR follows as an annotation, which ptxas will not take back.
  code->ptx.resize(std::min(code->ptx.find(".nv_intermediate_source_section"), code->ptx.size()));
  if (trimmed(code->ptx).empty()) refuse("this tileiras does not keep the PTX that it generates");
  if (code->ptx.find(".async.bulk") != std::string::npos)
    refuse("the compiler chose the tensor memory accelerator (TMA), which the simulator does not run");
  code->machine = sass::read_cubin(cubin)[tiles.symbol];
  code->cubin = std::move(cubin);
  code->read();
  return code;
}

Inputs bind(const Job& job, const Code& code) {
  const std::vector<Wanted> wanted = parameters_of(code);
  if (wanted.size() != job.arguments.size()) {
    refuse("{}: {} takes {}, but `args` has {}", job.arguments.empty() ? job.place : job.arguments.front().place,
           code.name, counted(wanted.size(), "argument"), job.arguments.size());
  }
  if (code.tiles != nullptr && job.shape.block.volume() != 1)
    refuse("{}: {} is a tile kernel, so its block is [1]: the compiler chooses the threads", job.place, code.name);
  if (code.tiles == nullptr && !job.names_block)
    refuse("{}: 'block' is missing: give the threads in a block, such as block = [256]", job.place);

  const std::vector<uint32_t> offsets =
      code.tiles != nullptr ? code.tiles->parameter_offsets() : code.threads->parameter_offsets();
  Inputs inputs{job.shape, job.buffers, std::string(offsets.back(), '\0')};
  for (size_t i = 0; i < wanted.size(); ++i) {
    const Passed& passed = job.arguments[i];
    require_fit(passed, wanted[i], i, job, code);
    inputs.parameters.replace(offsets[i], passed.bytes.size(), passed.bytes);
    for (const Inputs::Pointer& pointer : passed.pointers)
      inputs.pointers.push_back({offsets[i] + pointer.offset, pointer.buffer});
  }
  for (Buffer& buffer : inputs.buffers) {
    if (!buffer.variable.empty()) buffer.variable = symbol_of_variable(job, code, buffer);
  }
  return inputs;
}

}  // namespace warploom::app
