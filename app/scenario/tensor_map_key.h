// An argument's `tensor_map` key, by which the kernel gets a CUtensorMap of a buffer. Its sizes go rows first, like
// a buffer's shape, which is the other way round from the driver's.
#pragma once

#include "app/scenario/expression.h"
#include "sim/device/inputs.h"
#include "sim/device/tensor_map.h"

namespace warploom::app {

class Table;

struct TensorMapKey {
  std::vector<Expression> box;
  std::vector<Expression> shape;    // by default the buffer's
  std::vector<Expression> strides;  // in elements, of all dimensions but the last
  std::vector<Expression> steps;
  std::optional<Expression> swizzle;
  bool fills_with_nan = false;
};

// Both throw InputError.
TensorMapKey read_tensor_map(Table table);
// Its address is the offset into the buffer.
TensorMap settle_tensor_map(const TensorMapKey& key, const std::string& name, const Buffer& buffer, int64_t offset,
                            const Scope& scope);

}  // namespace warploom::app
