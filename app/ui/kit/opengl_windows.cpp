// Windows' own library stops at OpenGL 1.1. The later functions that we call are asked of the driver.
#include <GLFW/glfw3.h>

#include "app/ui/kit/opengl.h"

// NOLINTBEGIN(bugprone-macro-parentheses, readability-inconsistent-declaration-parameter-name)
#define FROM_DRIVER(Result, name, parameters, arguments) \
  Result name parameters { return reinterpret_cast<decltype(&name)>(glfwGetProcAddress(#name)) arguments; }

// clang-format off
FROM_DRIVER(void, glAttachShader, (GLuint program, GLuint shader), (program, shader))
FROM_DRIVER(void, glBindFramebuffer, (GLenum target, GLuint buffer), (target, buffer))
FROM_DRIVER(void, glBindRenderbuffer, (GLenum target, GLuint buffer), (target, buffer))
FROM_DRIVER(void, glCompileShader, (GLuint shader), (shader))
FROM_DRIVER(GLuint, glCreateProgram, (), ())
FROM_DRIVER(GLuint, glCreateShader, (GLenum type), (type))
FROM_DRIVER(void, glFramebufferRenderbuffer, (GLenum target, GLenum attachment, GLenum kind, GLuint buffer),
            (target, attachment, kind, buffer))
FROM_DRIVER(void, glGenFramebuffers, (GLsizei count, GLuint* buffers), (count, buffers))
FROM_DRIVER(void, glGenRenderbuffers, (GLsizei count, GLuint* buffers), (count, buffers))
FROM_DRIVER(void, glGetShaderInfoLog, (GLuint shader, GLsizei room, GLsizei* length, GLchar* log),
            (shader, room, length, log))
FROM_DRIVER(void, glGetShaderiv, (GLuint shader, GLenum name, GLint* value), (shader, name, value))
FROM_DRIVER(GLint, glGetUniformLocation, (GLuint program, const GLchar* name), (program, name))
FROM_DRIVER(void, glLinkProgram, (GLuint program), (program))
FROM_DRIVER(void, glRenderbufferStorage, (GLenum target, GLenum format, GLsizei width, GLsizei height),
            (target, format, width, height))
FROM_DRIVER(void, glShaderSource, (GLuint shader, GLsizei count, const GLchar* const* texts, const GLint* lengths),
            (shader, count, texts, lengths))
FROM_DRIVER(void, glUniform1i, (GLint place, GLint x), (place, x))
FROM_DRIVER(void, glUniform2f, (GLint place, GLfloat x, GLfloat y), (place, x, y))
FROM_DRIVER(void, glUniform2i, (GLint place, GLint x, GLint y), (place, x, y))
FROM_DRIVER(void, glUniform4f, (GLint place, GLfloat x, GLfloat y, GLfloat z, GLfloat w), (place, x, y, z, w))
FROM_DRIVER(void, glUseProgram, (GLuint program), (program))
// clang-format on
// NOLINTEND(bugprone-macro-parentheses, readability-inconsistent-declaration-parameter-name)
