// In a browser, slow work shares the page's one thread. So a loop that may run long calls this now and then, holding
// no lock, and the page gets its turn to draw. Elsewhere slow work has a thread of its own.
#pragma once

namespace warploom {

#ifdef __EMSCRIPTEN__
inline constexpr bool kIsInBrowser = true;
void give_way();  // in sim/os/sideline_web.cpp
#else
inline constexpr bool kIsInBrowser = false;
inline void give_way() {}
#endif

}  // namespace warploom
