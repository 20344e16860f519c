// What app/python/warploom/script/driver.py calls besides the driver's own functions.
#include "app/native/client/clocks.h"
#include "app/native/client/forward.h"

using warploom::runtime::client::ask;

// Of Python's stable interface. They are null in any other program.
extern "C" {
[[gnu::weak]] int PyGILState_Ensure();
[[gnu::weak]] void PyGILState_Release(int state);
[[gnu::weak]] void PyErr_Fetch(void** type, void** value, void** traceback);
[[gnu::weak]] void PyErr_Restore(void* type, void* value, void* traceback);
}

namespace warploom::runtime::client {
namespace {

void (*line_teller)() = nullptr;

}  // namespace

// Memory may be freed while an exception is on its way, which Python's code must not see.
void tell_pythons_line() {
  static thread_local bool is_telling = false;
  if (line_teller == nullptr || is_telling) return;
  is_telling = true;
  const int state = PyGILState_Ensure();
  std::array<void*, 3> exception{};
  PyErr_Fetch(exception.data(), &exception[1], &exception[2]);
  if (line_teller != nullptr) line_teller();
  PyErr_Restore(exception[0], exception[1], exception[2]);
  PyGILState_Release(state);
  is_telling = false;
}

}  // namespace warploom::runtime::client

extern "C" {

void warploom_before_each_call(void (*teller)()) { warploom::runtime::client::line_teller = teller; }
int64_t warploom_lag_of_clocks() { return warploom::runtime::client::lag_of_clocks(); }

int warploom_set_line(const char* path, int line, const char* assigned) { return ask(__func__, path, line, assigned); }
int warploom_add_source(const char* path, const char* text) { return ask(__func__, path, text); }
int warploom_hand_over(const void* cubin, const char* ptx) { return ask(__func__, cubin, ptx); }
int warploom_name_kernel(const char* symbol, const char* name) { return ask(__func__, symbol, name); }
int warploom_borrow(void** copy, const void* tensor, size_t bytes) { return ask(__func__, copy, tensor, bytes); }
int warploom_return(void* copy, void* tensor) { return ask(__func__, copy, tensor); }
int warploom_describe(void* array, const char* name, const char* type, const int64_t* sizes, unsigned axes) {
  return ask(__func__, array, name, type, sizes, axes);
}
}
