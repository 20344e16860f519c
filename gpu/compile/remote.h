// What a page in a browser, which has no compilers, says to `warploom serve`, which has.
//
//   GET  compile                        kServerGreeting
//   POST compile, an order              what the compiler made, or {failure, kind, remark.N}
//
// An order is a Parcel: order_of() a source, or {tool, input, flag.N} for one of the other compilers.
#pragma once

#include "gpu/compile/compiler.h"

namespace warploom::gpu {

inline constexpr const char* kServerGreeting = "warploom";
// A browser lets no other site's page send this type without asking the server first, and it never agrees.
inline constexpr const char* kOrderType = "application/x-warploom";

os::Parcel order_of(const CompileRequest& request);
// Throws InputError if it is not such an order.
CompileRequest request_in(const os::Parcel& order);

// Only a page has this. It asks until it has been greeted.
bool page_has_a_server();

os::Parcel failure_of(const InputError& error);
// Throws a failure as what it was: InputError, ToolMissing or ToolFailed.
os::Parcel read_answer(std::string_view body);

}  // namespace warploom::gpu
