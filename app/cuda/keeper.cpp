#include "app/cuda/keeper.h"

namespace warploom::runtime {
namespace {

constexpr uint64_t kKeptOfEachKernel = 8;
constexpr size_t kMostKept = 256;
constexpr uint64_t kMostBytes = 256 << 20;  // of all contents together, and of one launch's buffers

// The buffers that a launch was given, and whether a scenario could give it the same.
class Gatherer {
 public:
  Gatherer(Runtime& runtime, const Ran& ran, KeptLaunch& kept) : runtime_(runtime), ran_(ran), kept_(kept) {
    if (const std::optional<PreparedKernel>& kernel = ran.function.kernel) {
      for (const int index : kernel->flow.variables)
        add_variable(kernel->module->variables[index], runtime.device.load(*kernel->module)[index]);
    }
    for (const Word& word : ran.words) add_pointer(word);
    for (const auto& [i, use] : ran.journal.uses) {
      if (i >= ran.allocations_before) break;
      const Allocation& allocation = runtime.device.allocations()[i];
      if (use.any() && !numbers.contains(&allocation) && !unchanged_.contains(&allocation))
        refuse("keeper.stored_pointer"_id, {{"buffer", allocation.region.title()}});
    }
  }

  std::string contents_of(const Allocation& allocation) const {
    std::string bytes(as_text(allocation.bytes()));
    ran_.journal.wind_back(allocation.index, std::as_writable_bytes(std::span(bytes)));
    return bytes;
  }

  // Its own pointers would be wrong wherever it was put next.
  void require_no_pointers(const Allocation& allocation, std::string_view contents) const {
    const Buffer* buffer = runtime_.memory.find(allocation.address);
    if (buffer != nullptr && (buffer->element_bytes > 0 || buffer->kind == Buffer::Kind::array)) return;
    for (size_t at = 0; at + sizeof(Address) <= contents.size(); at += sizeof(Address)) {
      const auto value = read_as<Address>(&contents[at]);
      if (runtime_.device.at(value, 1) != nullptr && numbers.contains(runtime_.device.near(value)))
        refuse("keeper.holds_pointers"_id, {{"buffer", kept_.buffers[numbers.at(&allocation)].name}});
    }
  }

  std::map<const Allocation*, int> numbers;  // in KeptLaunch::buffers

 private:
  int add(const Allocation& allocation, KeptLaunch::Buffer buffer) {
    const auto [entry, is_new] = numbers.try_emplace(&allocation, int(kept_.buffers.size()));
    if (is_new) kept_.buffers.push_back(std::move(buffer));
    if (is_new) bytes_ += allocation.region.bytes;
    if (bytes_ > kMostBytes) refuse("keeper.too_large"_id, {{"most", kMostBytes >> 20}});
    return entry->second;
  }

  void add_variable(const ptx::Variable& variable, Address address) {
    if (variable.space != ptx::Space::global && variable.space != ptx::Space::constant) return;
    const Allocation& allocation = *runtime_.device.near(address);
    const bool is_the_compilers =
        variable.name.starts_with('$') || variable.name.starts_with("__") || !variable.pointers.empty();
    if (is_the_compilers) return void(unchanged_.insert(&allocation));
    add(allocation, {.name = ptx::readable_name(variable.name), .bytes = variable.bytes, .is_variable = true});
  }

  void add_pointer(const Word& word) {
    const Texture* texture = runtime_.device.texture(word.value);
    const Address address = texture != nullptr ? texture->address : word.value;
    const Buffer* buffer = runtime_.memory.find(address);
    if (buffer == nullptr || buffer->freed_at || (!buffer->holds(address) && !word.type.ends_with('*'))) return;
    const int number =
        add(*runtime_.device.near(address), {.name = buffer->array_shape ? buffer->region->name : buffer->name,
                                             .bytes = buffer->bytes,
                                             .texture = texture != nullptr ? std::optional(*texture) : std::nullopt,
                                             .element = buffer->array_shape ? buffer->element : std::nullopt,
                                             .shape = buffer->array_shape.value_or(std::vector<int64_t>())});
    const bool is_plain =
        texture == nullptr || (address == buffer->address && uint64_t(texture->bytes()) == buffer->bytes &&
                               texture->depth == 1 && texture->padding == 0 && !texture->sampling.edges &&
                               !texture->sampling.as_fraction && texture->sampling.border == Texture::Texel());
    if (!is_plain || kept_.buffers[number].texture.has_value() != (texture != nullptr))
      refuse("keeper.texture"_id, {{"buffer", buffer->name}});
    kept_.pointers.push_back({word.offset, number});
    write_as(&kept_.parameters[word.offset], address - buffer->address);
  }

  Runtime& runtime_;
  const Ran& ran_;
  KeptLaunch& kept_;
  std::set<const Allocation*> unchanged_;
  uint64_t bytes_ = 0;
};

}  // namespace

std::optional<int> Keeper::store(Record& record, std::string contents) {
  if (contents.find_first_not_of('\0') == std::string::npos) return std::nullopt;
  const size_t hash = std::hash<std::string>()(contents);
  for (auto [it, end] = contents_by_hash_.equal_range(hash); it != end; ++it) {
    if (record.contents[it->second] == contents) return it->second;
  }
  bytes_ += contents.size();
  record.contents.push_back(std::move(contents));
  return contents_by_hash_.emplace(hash, int(record.contents.size()) - 1)->second;
}

void Keeper::offer(Runtime& runtime, const Ran& ran, bool shows_a_new_error) {
  Record& record = runtime.record;
  const bool is_demanded = runtime.options.must_keep.contains(ran.number);
  const bool is_wanted = runtime.options.keeps_launches && record.kept.size() < kMostKept &&
                         (shows_a_new_error || record.kernels[*ran.function.number].launches <= kKeptOfEachKernel);
  if (!is_demanded && !is_wanted) return;
  KeptLaunch kept{ran.number, *ran.function.number, ran.launch.shape, ran.launch.parameters};
  try {
    const Gatherer gatherer(runtime, ran, kept);
    uint64_t bytes = 0;
    for (const KeptLaunch::Buffer& buffer : kept.buffers) bytes += buffer.bytes;
    if (!is_demanded && bytes_ + bytes > kMostBytes) return;
    std::vector<std::string> contents(kept.buffers.size());
    for (const auto& [allocation, number] : gatherer.numbers)
      gatherer.require_no_pointers(*allocation, contents[number] = gatherer.contents_of(*allocation));
    for (size_t i = 0; i < contents.size(); ++i) kept.buffers[i].contents = store(record, std::move(contents[i]));
  } catch (const InputError& problem) {
    kept = {.launch = kept.launch, .kernel = kept.kernel, .shape = kept.shape, .problem = problem.message};
  }
  record.kept.push_back(std::move(kept));
}

}  // namespace warploom::runtime
