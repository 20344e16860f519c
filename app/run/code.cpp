#include "app/run/code.h"

#include <algorithm>

#include "app/run/declared_variables.h"
#include "app/run/hidden_parameters.h"
#include "app/run/python_code.h"
#include "app/text/suggestion.h"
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
  if (wanted.empty() && symbols.empty())
    job.place.refuse(sentences({{"code.no_kernels"_id, {{"file", file}}}, "code.template_hint"_id}));
  if (wanted.empty()) job.place.refuse({"code.several_kernels"_id, {{"file", file}, {"names", listed(names)}}});
  if (!matches.empty())
    job.place.refuse({"code.overloaded"_id, {{"kernel", job.kernel}, {"symbols", listed(matches)}}});
  job.place.refuse(sentences({{"code.no_such_kernel"_id, {{"file", file}, {"kernel", job.kernel}}},
                              did_you_mean(job.kernel, names),
                              names.empty() ? Message() : Message("code.kernels"_id, {{"names", listed(names)}}),
                              "code.template_hint"_id}));
}

gpu::Compiled compile_source(gpu::CompileRequest request, const gpu::Compiler& compiler, Progress* progress) {
  const gpu::SourceFile& source = request.files.front();
  if (lower_case(source.name).ends_with(".ptx")) {
    ptx::parse(source.text, source.name);  // its complaints are clearer than the assembler's
    return compiler.compile_ptx(request, progress);
  }
  if (is_python(source.name)) return read_compiled_file(request, compiler, progress);
  try {
    return compiler.compile(request, progress);
  } catch (const InputError&) {
    for (const gpu::SourceFile& file : request.files) refuse_pasted_characters(file.name, only_code(file.text));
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
    if (variable.is_hidden) break;
    const std::string type = declared.size() == code.threads->entry().parameters.size() ? declared[all.size()] : "";
    Wanted& wanted = all.emplace_back(uint32_t(variable.bytes));
    if (variable.type > ptx::Type::b64) wanted.is_float = !is_integer(variable.type);
    if (element_named(type)) wanted.is_float = is_float(*element_named(type));
    if (!type.empty() && !variable.is_array) wanted.is_pointer = type.find('*') != std::string::npos;
  }
  return all;
}

Message describe_passed(const Passed& passed) {
  if (passed.scalar) return {"code.a_scalar"_id, {{"type", name_of(*passed.scalar)}}};
  if (!passed.tensor_maps.empty() && passed.bytes.size() == TensorMap::kBytes) return "tensor_map.is_an_argument"_id;
  return passed.is_buffer ? "code.a_buffer"_id : Message("code.a_struct"_id, {{"bytes", passed.bytes.size()}});
}

Message describe_wanted(const Wanted& wanted) {
  if (wanted.is_pointer == true) return "code.a_pointer"_id;
  if (!wanted.is_float) return {"code.some_bytes"_id, {{"bytes", wanted.bytes}}};
  return {"code.a_scalar"_id, {{"type", fmt::format("{}{}", *wanted.is_float ? 'f' : 'i', 8 * wanted.bytes)}}};
}

void require_fit(const Passed& passed, const Wanted& wanted, size_t position, const Job& job, const Code& code) {
  const bool is_texture = passed.is_buffer && job.buffers[passed.pointers.front().buffer].texture;
  const bool kind_fits =
      passed.scalar ? wanted.is_pointer != true && wanted.is_float != !is_float(*passed.scalar)
                    : !passed.is_buffer || is_texture || (wanted.is_pointer != false && wanted.is_float != true);
  if (kind_fits && passed.bytes.size() == wanted.bytes) return;
  passed.place.refuse({"code.wrong_argument"_id,
                       {{"name", passed.name},
                        {"given", describe_passed(passed)},
                        {"position", position + 1},
                        {"kernel", code.name},
                        {"wanted", describe_wanted(wanted)}}});
}

std::string symbol_of_variable(const Job& job, const Code& code, const Buffer& buffer) {
  std::vector<std::string> names;
  for (size_t i = 0; code.threads && i < code.threads->module->variables.size(); ++i) {
    const ptx::Variable& variable = code.threads->module->variables[i];
    if (variable.space != ptx::Space::global && variable.space != ptx::Space::constant) continue;
    if (names.emplace_back(ptx::readable_name(variable.name)) != buffer.name) continue;
    if (buffer.bytes() <= variable.bytes) return variable.name;
    job.place.refuse(
        {"code.small_variable"_id, {{"name", buffer.name}, {"bytes", variable.bytes}, {"count", buffer.count}}});
  }
  job.place.refuse(sentences(
      {{"code.no_variable"_id, {{"file", code.file}, {"name", buffer.name}}}, did_you_mean(buffer.name, names)}));
}

}  // namespace

void Code::read(const Sources& sources) {
  knows_declarations = !sources.files.empty();
  if (!tile_ir.empty()) {
    tile_module = std::make_shared<const tile::Module>(tile::read_bytecode(tile_ir));
    const auto found = std::ranges::find(tile_module->kernels, symbol, &tile::Function::name);
    if (found == tile_module->kernels.end()) refuse("code.missing"_id, {{"format", "Tile IR"}, {"kernel", name}});
    tiles = &*found;
    return;
  }
  const bool is_ptx = lower_case(file).ends_with(".ptx");
  const auto module = std::make_shared<ptx::Module>(ptx::parse(ptx, is_ptx ? file : file + ".ptx"));
  if (!is_ptx) read_declarations(*module, sources);
  const auto found = std::ranges::find_if(
      module->functions, [&](const ptx::Function& it) { return it.is_kernel && it.is_defined && it.name == symbol; });
  if (found == module->functions.end()) refuse("code.missing"_id, {{"format", "PTX"}, {"kernel", name}});
  threads = std::make_shared<const PreparedKernel>(module, int(found - module->functions.begin()), machine);
}

Sources sources_of(const Job& job) { return {job.request.files, job.request.defines}; }

std::shared_ptr<const Code> compile(const Job& job, int architecture, const gpu::Compiler& compiler,
                                    Progress* progress) {
  gpu::CompileRequest request = job.request;
  request.architecture = architecture;
  gpu::Compiled compiled = compile_source(request, compiler, progress);
  std::map<std::string, sass::Code> kernels;
  if (!compiled.cubin.empty()) kernels = sass::read_cubin(compiled.cubin);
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
  code->read(sources_of(job));
  return code;
}

std::shared_ptr<const Code> threads_beneath(const Code& tiles, std::string cubin) {
  auto code = std::make_shared<Code>(tiles.key + "-threads", tiles.name, tiles.symbol, tiles.file, "tileiras", "",
                                     tiles.architecture);
  code->ptx = gpu::with_portable_file_names(sass::embedded_ptx(cubin), {tiles.file});
  // The Tile IR follows as an annotation, which ptxas will not take back.
  code->ptx.resize(std::min(code->ptx.find(".nv_intermediate_source_section"), code->ptx.size()));
  if (trimmed(code->ptx).empty()) refuse("beneath.no_ptx"_id);
  code->host_function = host_function_in(cubin, tiles.symbol);
  code->machine = sass::read_cubin(cubin)[tiles.symbol];
  code->cubin = std::move(cubin);
  code->read();
  return code;
}

Inputs bind(const Job& job, const Code& code) {
  const std::vector<Wanted> wanted = parameters_of(code);
  if (wanted.size() != job.arguments.size()) {
    (job.arguments.empty() ? job.place : job.arguments.front().place)
        .refuse({"code.argument_count"_id,
                 {{"kernel", code.name}, {"wanted", wanted.size()}, {"given", job.arguments.size()}}});
  }
  if (code.tiles != nullptr && job.shape.block.volume() != 1)
    job.place.refuse({"code.tile_block"_id, {{"kernel", code.name}}});
  if (code.tiles == nullptr && !job.names_block) job.place.refuse("code.no_block"_id);

  const std::vector<uint32_t> offsets =
      code.tiles != nullptr ? code.tiles->parameter_offsets() : code.threads->parameter_offsets();
  Inputs inputs{code.threads ? code.threads->with_own_cluster(job.shape) : job.shape, job.buffers,
                std::string(offsets.back(), '\0')};
  for (size_t i = 0; i < wanted.size(); ++i) {
    const Passed& passed = job.arguments[i];
    require_fit(passed, wanted[i], i, job, code);
    inputs.parameters.replace(offsets[i], passed.bytes.size(), passed.bytes);
    for (const Inputs::Pointer& pointer : passed.pointers)
      inputs.pointers.push_back({offsets[i] + pointer.offset, pointer.buffer});
    for (const uint32_t map : passed.tensor_maps) inputs.tensor_maps.push_back(offsets[i] + map);
  }
  for (Buffer& buffer : inputs.buffers) {
    if (!buffer.variable.empty()) buffer.variable = symbol_of_variable(job, code, buffer);
  }
  if (code.threads) fill_hidden_parameters(code, inputs);
  return inputs;
}

}  // namespace warploom::app
