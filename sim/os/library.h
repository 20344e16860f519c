// A shared library that is loaded at run time, so that Warploom starts on machines that lack it.
#pragma once

#include <dlfcn.h>

#include <string>

#include "sim/core/error.h"

namespace warploom::os {

// It stays loaded until the process ends.
class Library {
 public:
  explicit Library(const std::string& name) : handle_(::dlopen(name.c_str(), RTLD_NOW | RTLD_GLOBAL)) {
    if (handle_ == nullptr) refuse("{}", ::dlerror());
  }

  bool has(const char* name) const { return ::dlsym(handle_, name) != nullptr; }

  template <typename Function>
  Function* find(const char* name) const {
    if (!has(name)) refuse("the library is too old: it lacks {}", name);
    return reinterpret_cast<Function*>(::dlsym(handle_, name));
  }

 private:
  void* handle_;
};

}  // namespace warploom::os

// NVIDIA's headers rename many functions by macro, so the name is expanded before it is quoted.
#define WARPLOOM_QUOTE(name) #name
#define WARPLOOM_FIND(library, function) (library).find<decltype(function)>(WARPLOOM_QUOTE(function))
