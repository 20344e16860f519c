#include "app/guess/names.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <vector>

#include "sim/core/text.h"

namespace warploom::app {
namespace {

constexpr std::string_view kSizeWords =
    "n m size len length count num total width height depth row col column dim nx ny nz";

std::vector<std::string> words_of_name(std::string_view name) {
  std::vector<std::string> words(1);
  for (size_t i = 0; i < name.size(); ++i) {
    const bool is_letter = std::isalpha(uint8_t(name[i])) != 0;
    const bool is_hump = i > 0 && std::isupper(uint8_t(name[i])) != 0 && std::islower(uint8_t(name[i - 1])) != 0;
    if (!is_letter || is_hump) words.emplace_back();
    if (is_letter) words.back() += lower_case(name.substr(i, 1));
  }
  return words;
}

}  // namespace

std::string own_name(std::string_view name) { return std::string(name.substr(name.rfind('.') + 1)); }

bool has_one_of(std::string_view name, std::string_view words) {
  const std::vector<std::string> parts = words_of_name(own_name(name));
  return std::ranges::any_of(split(words, ' '), [&](std::string_view word) {
    return std::ranges::any_of(parts, [&](const std::string& part) {
      return word.size() >= 5 ? part.find(word) != std::string::npos : part == word || part == std::string(word) + 's';
    });
  });
}

std::optional<int64_t> small_value_for(std::string_view name) {
  struct Usual {
    std::string_view words;
    int64_t value;
  };
  static constexpr auto kUsual = std::to_array<Usual>({
      {"radius rad halo half pad padding border margin apron ghost", 2},
      {"mask filter kernel ksize kw kh window tap stencil pattern", 3},
      {"channel bpp", 3},
      {"bin nbin bucket", 16},
      {"batch pool scale factor", 2},
      {"iter niter maxiter iteration repeat round epoch", 8},
      {"per cluster centroid class", 4},
      {"offset start begin base level phase bit pass seed", 0},
  });
  if (own_name(name) == "r") return 2;
  const auto* found = std::ranges::find_if(kUsual, [&](const Usual& it) { return has_one_of(name, it.words); });
  if (found == kUsual.end() || (found->value == 0 && sounds_like_a_size(name))) return std::nullopt;
  return found->value;
}

std::string real_value_for(std::string_view name) {
  if (has_one_of(name, "dt eps epsilon soft softening rate lr tol tolerance step timestep")) return "0.01";
  return has_one_of(name, "p prob probability ratio damping decay momentum") ? "0.5" : "2.0";
}

bool sounds_like_a_size(std::string_view name) { return has_one_of(name, kSizeWords); }

bool sounds_like_an_output(std::string_view name) {
  return has_one_of(name, "out output res result dst dest sum total count histo hist bin") ||
         lower_case(own_name(name)) == "c";
}

}  // namespace warploom::app
