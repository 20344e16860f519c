// A map of coloured cells. Large cells are rounded and stand apart; small ones run together.

uniform vec4 rectangle;
uniform ivec2 counts;       // columns and rows
uniform int first;          // where the map's colours start
uniform sampler2D colours;  // of every map in the frame, one after another

in vec2 place;
out vec4 colour;

void main() {
  vec2 pitch = rectangle.zw / vec2(counts);
  vec2 pixel = floor(place * rectangle.zw) + 0.5;
  ivec2 cell = min(ivec2((pixel + 0.01) / pitch), counts - 1);
  int index = first + cell.y * counts.x + cell.x;
  int width = textureSize(colours, 0).x;
  colour = texelFetch(colours, ivec2(index % width, index / width), 0);
  // What was not traced is striped: see Theme::untraced().
  if (abs(colour.a * 255.0 - 254.0) < 0.5) colour.a = mod(pixel.x + pixel.y, 7.0) < 3.0 ? 1.0 : 0.2;

  // Edges lie on whole pixels, so that every gap has the same width.
  vec2 gap = step(3.5, pitch) + step(9.0, pitch);
  vec2 low = ceil(vec2(cell) * pitch - 0.51);
  vec2 high = ceil(vec2(cell + 1) * pitch - 0.51) - gap;
  vec2 half_size = (high - low) / 2.0;
  float radius = min(gap.x, gap.y) * 0.9;
  vec2 outside = abs(pixel - low - half_size) - half_size + radius;
  float distance = length(max(outside, 0.0)) + min(max(outside.x, outside.y), 0.0) - radius;
  colour.a *= clamp(0.5 - distance, 0.0, 1.0);
}
