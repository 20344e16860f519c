// How one of NVIDIA's functions is passed on to the runtime.
#pragma once

#include <driver_types.h>

#include <type_traits>

#include "app/native/client/channel.h"

namespace warploom::runtime::client {

template <typename Result = cudaError_t, typename... Arguments>
Result ask(const char* name, Arguments... arguments) {
  return Result(ask_from(nullptr, name, arguments...));
}

// A function's type with no default arguments, which a second declaration may not repeat, and the type of its result.
template <typename Result, typename... Arguments>
std::type_identity<Result(Arguments...)> type_of(Result (*)(Arguments...));
template <typename Result, typename... Arguments>
Result result_of(Result (*)(Arguments...));

}  // namespace warploom::runtime::client

// The loader binds `linked` to a function that takes whatever NVIDIA's header says that `name` takes.
#define FORWARD_AS(name, linked, finder, asked)                                                   \
  [[gnu::used]] static decltype(&(name)) finder() {                                               \
    return [](auto... arguments) { return ask<decltype(result_of(name))>(asked, arguments...); }; \
  }                                                                                               \
  [[gnu::ifunc(#finder)]] decltype(type_of(name))::type linked;
