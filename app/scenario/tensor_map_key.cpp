#include "app/scenario/tensor_map_key.h"

#include "app/scenario/table.h"

namespace warploom::app {
namespace {

// The innermost first.
std::vector<int64_t> inside_out(const std::vector<Expression>& sizes, const Scope& scope, const char* key) {
  std::vector<int64_t> values;
  for (const Expression& size : sizes)
    values.insert(values.begin(), size.evaluate_within(scope, Message::as_is(key), 0, int64_t{1} << 32));
  return values;
}

TensorMap::Swizzle swizzle_of(const Expression& key, const Scope& scope) {
  constexpr std::array<int64_t, 4> kBytes{0, 32, 64, 128};
  const auto* found = std::ranges::find(kBytes, key.evaluate(scope).whole().value_or(-1));
  if (found == kBytes.end()) key.place().refuse("tensor_map.swizzles"_id);
  return TensorMap::Swizzle(found - kBytes.begin());
}

}  // namespace

TensorMapKey read_tensor_map(Table table) {
  const std::string fill = table.text("fill").value_or("zero");
  if (fill != "zero" && fill != "nan") table.fail("fill", {"key.not_among"_id, {{"choices", "zero nan"}}});
  TensorMapKey key{table.expressions("box"),   table.expressions("shape"),  table.expressions("strides"),
                   table.expressions("steps"), table.expression("swizzle"), fill == "nan"};
  table.refuse_other_keys();
  if (key.box.empty() || key.box.size() > TensorMap::kMostDimensions) table.fail("box", "tensor_map.needs_a_box"_id);
  if (!key.steps.empty() && key.steps.size() != key.box.size()) table.fail("steps", "tensor_map.other_steps"_id);
  if (!key.strides.empty() && key.strides.size() + 1 != key.box.size())
    table.fail("strides", "tensor_map.other_strides"_id);
  return key;
}

TensorMap settle_tensor_map(const TensorMapKey& key, const std::string& name, const Buffer& buffer, int64_t offset,
                            const Scope& scope) {
  const Where& place = key.box.front().place();
  std::vector<int64_t> sizes = inside_out(key.shape, scope, "shape");
  if (sizes.empty()) sizes.assign(buffer.shape.rbegin(), buffer.shape.rend());
  if (sizes.empty()) sizes = {int64_t(buffer.count) - offset / bytes_of(buffer.element)};
  if (sizes.size() != key.box.size())
    place.refuse({"tensor_map.other_rank"_id, {{"name", name}, {"rank", key.box.size()}, {"given", sizes.size()}}});

  TensorMap map{.address = uint64_t(offset),
                .type = TensorMap::type_for(buffer.element),
                .rank = uint8_t(sizes.size()),
                .swizzle = key.swizzle ? swizzle_of(*key.swizzle, scope) : TensorMap::Swizzle::none,
                .fills_with_nan = key.fills_with_nan};
  std::ranges::copy(sizes, map.sizes.begin());
  std::ranges::copy(inside_out(key.box, scope, "box"), map.box.begin());
  std::ranges::copy(inside_out(key.steps, scope, "steps"), map.steps.begin());
  const std::vector<int64_t> strides = inside_out(key.strides, scope, "strides");
  uint64_t stride = map.element_bytes();
  double end = double(offset) + double(sizes[0] * stride);
  for (size_t i = 1; i < sizes.size(); ++i) {
    map.strides[i] = stride = strides.empty() ? stride * sizes[i - 1] : strides[i - 1] * map.element_bytes();
    end += double(sizes[i] - 1) * double(stride);
  }
  if (const Message why = map.problem(); !why.empty())
    place.refuse({"tensor_map.not_valid"_id, {{"name", name}, {"why", why}}});
  if (offset < 0 || end > double(buffer.bytes())) {
    place.refuse({"tensor_map.past_buffer"_id,
                  {{"name", name},
                   {"wanted", offset < 0 ? offset : int64_t(std::min(end, 1e18))},
                   {"buffer", buffer.name},
                   {"bytes", buffer.bytes()}}});
  }
  return map;
}

}  // namespace warploom::app
