// Who may use the server: anyone at this computer, or else anyone who has its token.
#pragma once

#include <string>
#include <string_view>

namespace warploom::serve {

inline constexpr std::string_view kTokenCookie = "warploom_token=";

// Whether a name or address, with or without a port, can only mean this computer.
bool is_loopback(std::string_view host);

std::string new_token();
// Throws InputError if it is easy to guess, or could not stand in a link as it is.
void require_good_token(std::string_view token);
// How long it takes does not tell how much of a guess was right.
bool is_the_token(std::string_view given, std::string_view token);

// These take the header's value, and give nothing if it has no token.
std::string_view token_in_cookies(std::string_view cookies);
std::string_view token_in_authorization(std::string_view authorization);

}  // namespace warploom::serve
