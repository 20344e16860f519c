#include <dlfcn.h>

#include "sim/os/library.h"

namespace warploom::os {

Library::Library(const std::string& name) : handle_(::dlopen(name.c_str(), RTLD_NOW | RTLD_GLOBAL)) {
  if (handle_ == nullptr) refuse(Message::as_is(::dlerror()));
}

void* Library::address_of(const char* name) const { return ::dlsym(handle_, name); }

}  // namespace warploom::os
