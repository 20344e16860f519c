#include "app/native/call_texts.h"

#include <algorithm>
#include "sim/core/source_text.h"
#include "sim/core/text.h"

namespace warploom::runtime {
namespace {

constexpr size_t kLongestCall = 4096;

// By how their names start. The toolkit's templates turn one allocating call into another.
constexpr auto kFamilies = std::to_array<std::pair<std::string_view, size_t>>({{"cudaMalloc", 0},
                                                                               {"cudaHostAlloc", 0},
                                                                               {"cudaHostRegister", 0},
                                                                               {"cuMemAlloc", 0},
                                                                               {"cuMemHostAlloc", 0},
                                                                               {"cudaMemcpy", 1},
                                                                               {"cudaMemset", 2}});

std::optional<size_t> family_of(std::string_view code) {
  for (const auto& [start, family] : kFamilies) {
    if (code.starts_with(start)) return family;
  }
  return std::nullopt;
}

// Where each of a family's calls starts. None if the line chooses between them, since they then come in no order.
std::vector<size_t> calls_in(std::string_view line, size_t family) {
  std::vector<size_t> calls;
  bool chooses = false;
  for (size_t at = 0; at < line.size(); ++at) {
    chooses |= line[at] == '?';
    if (!is_name_letter(line[at])) continue;
    const size_t first = at;
    while (at + 1 < line.size() && is_name_letter(line[at + 1])) ++at;
    const std::string_view word = line.substr(first, at + 1 - first);
    const std::string_view rest = trimmed(line.substr(at + 1));
    chooses |= word == "else" || word == "case";
    if (family_of(word) == family && (rest.starts_with('(') || rest.starts_with('<'))) calls.push_back(first);
  }
  return chooses && calls.size() > 1 ? std::vector<size_t>() : calls;
}

}  // namespace

CallTexts::Arguments CallTexts::look_up(const Site& site, size_t family) {
  const auto file = std::ranges::find(built_.files, site.file, [](const auto& it) { return it.second.name; });
  const std::string_view text =
      std::string_view(file->second.text).substr(site.text.data() - file->second.text.data(), kLongestCall);
  const std::string code = only_code(text);
  const std::vector<size_t> calls = calls_in(std::string_view(code).substr(0, site.text.size()), family);
  if (calls.empty()) return {};
  const size_t open = code.find('(', calls[turns_[{site.file, site.line, family}]++ % calls.size()]);
  const size_t close = open == std::string::npos ? open : closing_bracket(code, open);
  if (close == std::string::npos) return {};
  Arguments arguments;
  size_t first = open + 1;
  for (size_t at = first; at <= close; ++at) {
    if (code[at] == '(' || code[at] == '[' || code[at] == '{') at = std::min(closing_bracket(code, at), close - 1);
    if (code[at] != ',' && at != close) continue;
    arguments.push_back(trimmed(text.substr(first, at - first)));
    first = at + 1;
  }
  return arguments;
}

void CallTexts::begin(const Request& request, Sites& sites) {
  arguments_.clear();
  const std::optional<size_t> family = family_of(request.name.data());
  const uint64_t address = family ? sites.users_frame(request.frames) : 0;
  if (address == 0) return;
  const auto [entry, is_new] = known_.try_emplace(address);
  if (is_new) entry->second = look_up(sites.of(request.frames), *family);
  arguments_ = entry->second;
}

std::string CallTexts::buffer_name(const Site& site) const {
  const std::string_view pointer = argument(0);
  if (const size_t first = pointer.find_first_not_of("&( ", pointer.find('&')); first != std::string_view::npos) {
    std::string_view name = trimmed(pointer.substr(first, pointer.find_first_of(")[", first) - first));
    // The last part of `this->grid.cells[i]` says most.
    name.remove_prefix(name.find_last_of(".>") + 1);
    if (!name.empty() && std::ranges::all_of(name, is_name_letter)) return std::string(name);
  }
  return site.file.empty() ? "memory" : fmt::format("memory_from_line_{}", site.line);
}

}  // namespace warploom::runtime
