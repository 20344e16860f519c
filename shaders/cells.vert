// One rectangle, with no vertex buffer.

uniform vec4 rectangle;  // left, top, width and height, in pixels
uniform vec2 screen;

out vec2 place;  // from 0 to 1 across the rectangle

void main() {
  place = vec2(gl_VertexID & 1, gl_VertexID >> 1);
  vec2 pixel = rectangle.xy + place * rectangle.zw;
  gl_Position = vec4((pixel / screen * 2.0 - 1.0) * vec2(1.0, -1.0), 0.0, 1.0);
}
