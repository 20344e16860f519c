// OpenGL 3.3, or in a browser WebGL 2. We use only what both have.
#pragma once

#ifdef __EMSCRIPTEN__
#include <GLES3/gl3.h>
#else
#include <GL/glcorearb.h>
#endif
