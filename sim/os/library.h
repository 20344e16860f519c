// A shared library that is loaded at run time, so that Warploom starts on machines that lack it.
#pragma once

#include <string>

#include "sim/core/error.h"

namespace warploom::os {

// It stays loaded until the process ends.
class Library {
 public:
  explicit Library(const std::string& name);

  bool has(const char* name) const { return address_of(name) != nullptr; }

  template <typename Function>
  Function* find(const char* name) const {
    if (!has(name)) refuse("system.old_library"_id, {{"function", name}});
    return reinterpret_cast<Function*>(address_of(name));
  }

 private:
  void* address_of(const char* name) const;

  void* handle_;
};

}  // namespace warploom::os

// NVIDIA's headers rename many functions by macro, so the name is expanded before it is quoted.
#define WARPLOOM_QUOTE(name) #name
#define WARPLOOM_FIND(library, function) (library).find<decltype(function)>(WARPLOOM_QUOTE(function))
