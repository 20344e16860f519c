// OpenGL 3.3, or in a browser WebGL 2. We use only what both have.
#pragma once

#ifdef __EMSCRIPTEN__
#include <GLES3/gl3.h>
#else
#if defined(_WIN32) && !defined(APIENTRY)
#define APIENTRY  // or else all of windows.h comes too, with macros such as `near`
#endif
#include <GL/glcorearb.h>
#endif
