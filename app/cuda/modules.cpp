#include "app/cuda/modules.h"

#include "app/cuda/failure.h"
#include "app/run/declared_variables.h"
#include "sim/ptx/lexer.h"

namespace warploom::runtime {
namespace {

constexpr uint64_t kLargestBinary = 1 << 30;

// A program points to a wrapper, which points to a header. Entries follow that, each with a header of its own.
struct Wrapper {
  uint32_t magic;
  uint32_t version;
  Address header;
};
struct Header {
  uint32_t magic;
  uint16_t version;
  uint16_t own_bytes;
  uint64_t bytes;
};
struct Entry {
  static constexpr uint16_t kPtx = 1;
  uint16_t kind;
  uint16_t version;
  uint32_t own_bytes;
  uint64_t bytes;
};

// No path of this machine stays in the text, which goes into traces.
std::string with_shown_names(std::string ptx, const Host& host) {
  for (size_t at = ptx.find("\n.file"); at != std::string::npos; at = ptx.find("\n.file", at + 1)) {
    const size_t first = ptx.find('"', at) + 1;
    const size_t size = ptx.find('"', first) - first;
    const os::Path path = ptx::text_of_string(std::string_view(ptx).substr(first - 1, size + 2));
    ptx.replace(first, size,
                host.shown_name(path).value_or(std::string(ptx::kToolkitFolder) + path.filename().string()));
  }
  return ptx;
}

}  // namespace

std::string Modules::read_ptx(Address binary) const {
  const auto read = [&](Address address, uint64_t bytes) {
    std::string text(std::min(bytes, kLargestBinary), '\0');
    if (!memory_.read(address, std::as_writable_bytes(std::span(text)))) refuse("cuda.unreadable_code"_id);
    return text;
  };
  const Address start = read_as<Wrapper>(read(binary, sizeof(Wrapper)).data()).header;
  const auto header = read_as<Header>(read(start, sizeof(Header)).data());
  const std::string entries = read(start + header.own_bytes, header.bytes);
  for (ByteReader reader(entries, "format.fat_binary"_id); !reader.at_end();) {
    const auto entry = reader.read<Entry>();
    reader.take(entry.own_bytes - sizeof(Entry));
    const std::string_view contents = reader.take(entry.bytes);
    if (entry.kind == Entry::kPtx) return std::string(contents.substr(0, contents.find('\0')));
  }
  refuse("cuda.no_ptx"_id);
}

const ptx::Module& Modules::load(Address binary) {
  Module& module = modules_[binary];
  if (!module.ptx) {
    ptx::Module parsed = ptx::parse(with_shown_names(read_ptx(binary), host_), host_.name() + ".ptx");
    app::read_declarations(parsed, host_.sources());
    module.ptx = std::make_shared<const ptx::Module>(std::move(parsed));
    const std::vector<Address>& addresses = device_.load(*module.ptx, module.managed);
    for (size_t i = 0; i < addresses.size(); ++i) {
      if (addresses[i] != 0 && !module.ptx->variables[i].pointers.empty())
        module.first_pointers[i] = as_text(device_.near(addresses[i])->bytes());
    }
  }
  return *module.ptx;
}

Address Modules::add_managed_variable(Address binary, const std::string& symbol, uint64_t bytes) {
  const Address address =
      memory_
          .add({.kind = Buffer::Kind::managed, .name = ptx::readable_name(symbol), .bytes = bytes, .is_a_symbol = true})
          .address;
  add_variable(binary, address, symbol, 0);
  return modules_[binary].managed[symbol] = address;
}

Function& Modules::function(Address stub) {
  if (stub == 0) fail(cudaErrorInvalidDeviceFunction, kFailedCall, "cuda.not_a_kernel"_id);
  if (!functions_.contains(stub)) fail(cudaErrorInvalidResourceHandle, kFailedCall, "cuda.not_a_kernel"_id);
  Function& function = functions_[stub];
  if (function.kernel) return function;
  const std::vector<ptx::Function>& all = load(function.binary).functions;
  const auto found =
      std::ranges::find_if(all, [&](const ptx::Function& it) { return it.is_defined && it.name == function.symbol; });
  if (found == all.end()) refuse("cuda.kernel_missing"_id, {{"kernel", function.name()}});
  Module& module = modules_[function.binary];
  if (module.machine.empty())
    module.machine = sass::read_cubin(compiler_.assemble(module.ptx->text, gpu_.architecture, 0, false, progress_));
  function.kernel.emplace(module.ptx, int(found - all.begin()), module.machine[function.symbol]);
  function.most_dynamic_shared_bytes =
      std::min(kSharedBytesWithoutAsking, gpu_.shared_bytes_per_block) - function.kernel->code.static_shared_bytes;
  return function;
}

Buffer& Modules::variable(Address shadow) {
  if (!variables_.contains(shadow)) {
    fail(cudaErrorInvalidSymbol, FindingKind::bad_symbol, "cuda.not_a_symbol"_id);
  }
  const auto& [binary, symbol, shadow_bytes] = variables_[shadow];
  const ptx::Module& module = load(binary);
  const auto found = std::ranges::find(module.variables, symbol, &ptx::Variable::name);
  if (found == module.variables.end())
    fail(cudaErrorInvalidSymbol, kFailedCall, {"cuda.undefined_symbol"_id, {{"name", ptx::readable_name(symbol)}}});
  const Address address = device_.load(module)[found - module.variables.begin()];
  if (Buffer* known = memory_.find(address)) return *known;
  return memory_.add({.kind = Buffer::Kind::variable,
                      .name = ptx::readable_name(symbol),
                      .bytes = found->bytes,
                      .address = address,
                      .is_a_symbol = true});
}

std::optional<std::string> Modules::shadowed_at(Address address) const {
  const auto next = variables_.upper_bound(address);
  if (next == variables_.begin()) return std::nullopt;
  const auto& [shadow, variable] = *std::prev(next);
  return address - shadow < variable.shadow_bytes ? std::optional(ptx::readable_name(variable.symbol)) : std::nullopt;
}

Buffer* Modules::find_buffer(Address address) {
  Buffer* known = memory_.find(address);
  if (known != nullptr || device_.at(address, 1) == nullptr || memory_.on_the_kernels_heap(address) != nullptr)
    return known;
  const Allocation& it = *device_.near(address);
  return &memory_.add({.kind = Buffer::Kind::variable,
                       .name = it.region.name,
                       .bytes = it.region.bytes,
                       .address = it.address,
                       .is_a_symbol = true});
}

void Modules::reset_variables() {
  for (const auto& [binary, module] : modules_) {
    for (size_t i = 0; module.ptx && i < module.ptx->variables.size(); ++i) {
      const ptx::Variable& variable = module.ptx->variables[i];
      std::byte* data = device_.at(device_.load(*module.ptx)[i], variable.bytes);
      if (data == nullptr) continue;
      const std::string& initial = variable.pointers.empty() ? variable.initial : module.first_pointers.at(i);
      std::memset(data, 0, variable.bytes);
      std::memcpy(data, initial.data(), initial.size());
    }
  }
}

}  // namespace warploom::runtime
