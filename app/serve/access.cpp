#include "app/serve/access.h"

#include <algorithm>
#include <random>

#include "sim/core/error.h"
#include "sim/core/source_text.h"
#include "sim/core/text.h"

namespace warploom::serve {

bool is_loopback(std::string_view host) {
  if (host == "::1" || host == "[::1]" || host.starts_with("[::1]:")) return true;
  const std::string_view name = host.substr(0, host.find(':'));
  return name == "localhost" ||
         (name.starts_with("127.") && name.find_first_not_of("0123456789.") == std::string_view::npos);
}

std::string new_token() {
  std::random_device chance;
  return fmt::format("{:08x}{:08x}{:08x}{:08x}", chance(), chance(), chance(), chance());
}

void require_good_token(std::string_view token) {
  constexpr size_t kShortestToken = 12;
  const auto is_plain = [](char letter) { return letter == '-' || (uint8_t(letter) < 0x80 && is_name_letter(letter)); };
  if (token.size() < kShortestToken || !std::ranges::all_of(token, is_plain))
    refuse("serve.bad_token"_id, {{"least", kShortestToken}});
}

bool is_the_token(std::string_view given, std::string_view token) {
  if (given.size() != token.size()) return false;
  int differences = 0;
  for (size_t i = 0; i < token.size(); ++i) differences |= given[i] ^ token[i];
  return differences == 0;
}

std::string_view token_in_cookies(std::string_view cookies) {
  for (const std::string_view cookie : split(cookies, ';')) {
    if (trimmed(cookie).starts_with(kTokenCookie)) return trimmed(cookie).substr(kTokenCookie.size());
  }
  return {};
}

std::string_view token_in_authorization(std::string_view authorization) {
  constexpr std::string_view kScheme = "Bearer ";
  return authorization.starts_with(kScheme) ? authorization.substr(kScheme.size()) : std::string_view();
}

}  // namespace warploom::serve
