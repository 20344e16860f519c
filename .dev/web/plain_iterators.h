// Included before every C++ file of the browser's build. In Emscripten's libc++, unlike the libstdc++ of the other
// builds, the iterators of std::array and std::string_view would not be plain pointers.
#pragma once

#include <__config>

#undef _LIBCPP_ABI_USE_WRAP_ITER_IN_STD_ARRAY
#undef _LIBCPP_ABI_USE_WRAP_ITER_IN_STD_STRING_VIEW
