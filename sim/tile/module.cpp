#include "sim/tile/module.h"

#include <algorithm>

#include "sim/core/error.h"
#include "sim/core/geometry.h"
#include "sim/tile/operations.h"
#include "sim/tile/promises.h"
#include "sim/tile/tables.h"

namespace warploom::tile {
namespace {

constexpr int kDeepestNesting = 100;

const OpKind* kind_with(uint64_t code) {
  for (const auto family : {arithmetic_operations(), shape_operations(), matrix_operations(), memory_operations(),
                            control_operations(), promise_operations()}) {
    if (const auto kind = std::ranges::find(family, code, &OpKind::code); kind != family.end()) return &*kind;
  }
  return nullptr;
}

// Other attributes than an assume's are hints to the compiler, and identities that a reduction does not need.
void skip_attribute(const Tables& tables, ByteReader& in, int depth);

void skip_dictionary(const Tables& tables, ByteReader& in, int depth) {
  for (size_t count = in.count(); count > 0; --count) {
    in.varint();
    skip_attribute(tables, in, depth + 1);
  }
}

void skip_attribute(const Tables& tables, ByteReader& in, int depth) {
  enum Tag : uint8_t {
    integer = 1,
    real,
    boolean,
    type,
    string,
    array,
    dense,
    divisible,
    same,
    dictionary,
    hints,
    bounded
  };
  if (depth > kDeepestNesting) in.fail("tile_ir.deep_attributes"_id);
  const uint64_t tag = in.varint();
  const auto skip = [&](size_t numbers) {
    while (numbers-- > 0) in.varint();
  };
  switch (tag) {
    case integer:
    case dense: return skip(2);
    case real: return bits_of(tables.type(in).scalar) <= 8 ? void(in.take(1)) : skip(1);
    case boolean:
    case type:
    case string: return skip(1);
    case divisible: skip(1); [[fallthrough]];
    case bounded: return skip(std::popcount(in.read<uint8_t>()));
    case same: read_list<int64_t>(in); return;
    case dictionary:
    case hints: return skip_dictionary(tables, in, depth);
    case array:
      for (size_t count = in.count(); count > 0; --count) skip_attribute(tables, in, depth + 1);
      return;
    default: refuse("tile_ir.unknown_attribute"_id, {{"number", tag}});
  }
}

class FunctionReader {
 public:
  FunctionReader(const Tables& tables, uint64_t debug_number, Function& function)
      : tables_(tables), debug_number_(debug_number), function_(function) {}

  void read(const Type& signature, ByteReader in) {
    tables_.locate(debug_number_, 0, last_located_);
    for (const int type : signature.parameters) function_.body.arguments.push_back(define(tables_.type_at(type)));
    while (!in.at_end()) function_.body.ops.push_back(read_op(in, 0));
  }

 private:
  int define(const Type& type) {
    function_.value_types.push_back(type);
    return in_scope_.emplace_back(int(function_.value_types.size()) - 1);
  }

  int read_operand(ByteReader& in) const {
    const uint64_t number = in.varint();
    if (number >= in_scope_.size()) in.fail("tile_ir.no_value"_id);
    return in_scope_[number];
  }

  // The bytecode uses a body's value numbers again after it. Here every value has its own.
  Body read_body(ByteReader& in, int depth) {
    if (depth > kDeepestNesting) in.fail("tile_ir.deep_regions"_id);
    Body body;
    if (in.count() == 0) return body;
    const size_t outside = in_scope_.size();
    for (size_t count = in.count(); count > 0; --count) body.arguments.push_back(define(tables_.type(in)));
    for (size_t count = in.count(); count > 0; --count) body.ops.push_back(read_op(in, depth + 1));
    in_scope_.resize(outside);
    return body;
  }

  void read_field(char letter, ByteReader& in, Op& op, std::vector<const Type*>& result_types, int depth) {
    if ((letter == 'F' || letter == 'L') && !tables_.is_at_least_13_4()) return;
    const bool is_list = letter == 'T' || letter == 'O' || letter == 'A' || letter == 'b';
    for (size_t count = is_list ? in.count() : 1; count > 0; --count) {
      switch (letter | 0x20) {
        case 't': result_types.push_back(&tables_.type(in)); break;
        case 'o': op.operands.push_back(read_operand(in)); break;
        case 'f': op.flags = in.varint(); break;
        case 'e': op.attributes.push_back(int64_t(in.varint())); break;
        case 's': op.text = tables_.string(in); break;
        case 'c': op.text = tables_.constant(in); break;
        case 'l': op.list = letter == 'l' ? read_list<int32_t>(in) : read_list<int8_t>(in); break;
        case 'a': skip_attribute(tables_, in, 0); break;
        case 'p': read_promise(in, op); break;
        case 'h': skip_dictionary(tables_, in, 0); break;
        default: op.bodies.push_back(read_body(in, depth));
      }
    }
  }

  Op read_op(ByteReader& in, int depth) {
    const uint64_t code = in.varint();
    tables_.locate(debug_number_, ++position_, last_located_);
    Op op{.kind = kind_with(code), .file = last_located_.file, .line = last_located_.line};
    if (op.kind == nullptr) refuse_at(op.file, op.line, {"tile_ir.unknown_operation"_id, {{"number", code}}});
    std::vector<const Type*> result_types;
    bool is_present = true;
    for (const char letter : op.kind->layout) {
      if (letter <= '9') {
        is_present = op.has_flag(letter - '0');
      } else if (std::exchange(is_present, true)) {
        read_field(letter, in, op, result_types, depth);
      } else if (letter == 'o') {
        op.operands.push_back(Op::kAbsent);
      } else if (letter == 'e') {
        op.attributes.push_back(0);
      }
    }
    for (const Type* type : result_types) op.results.push_back(define(*type));
    return op;
  }

  const Tables& tables_;
  uint64_t debug_number_;
  Function& function_;
  std::vector<int> in_scope_;
  uint64_t position_ = 0;
  Op last_located_;
};

}  // namespace

std::vector<uint32_t> Function::parameter_offsets() const {
  std::vector<uint32_t> offsets;
  uint32_t end = 0;
  for (const int value : body.arguments) {
    const uint32_t bytes = bytes_of(value_types[value].scalar);
    end = offsets.emplace_back(round_up(end, bytes)) + bytes;
  }
  offsets.push_back(end);
  return offsets;
}

Module read_bytecode(std::string_view bytes) {
  constexpr uint8_t kIsKernel = 2;
  constexpr uint8_t kHasHints = 4;
  const Tables tables(bytes);
  Module module{.globals = tables.globals()};
  ByteReader in = tables.functions();
  for (size_t count = in.at_end() ? 0 : in.count(); count > 0; --count) {
    Function function{std::string(tables.string(in))};
    const Type& signature = tables.type(in);
    const auto flags = in.read<uint8_t>();
    const uint64_t debug_number = in.varint();
    if ((flags & kHasHints) != 0) skip_attribute(tables, in, 0);
    const ByteReader code = in.part(in.count());
    if ((flags & kIsKernel) == 0) continue;
    FunctionReader(tables, debug_number, function).read(signature, code);
    module.kernels.push_back(std::move(function));
  }
  return module;
}

}  // namespace warploom::tile
