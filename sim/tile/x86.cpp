#include "sim/tile/x86.h"

#include <array>
#include <bit>
#include <utility>

#include "sim/core/bytes.h"
#include "sim/core/error.h"

namespace warploom::tile {
namespace {

class Processor {
 public:
  Processor(std::string_view code, std::span<const uint64_t> arguments, std::string& memory)
      : code_(code), memory_(memory) {
    constexpr std::array kArgumentRegisters{7, 6, kRdx, kRcx, 8, 9};
    for (size_t i = 0; i < arguments.size(); ++i) registers_[kArgumentRegisters.at(i)] = arguments[i];
    registers_[kRsp] = memory.size();
  }

  void run() {
    constexpr int kMostSteps = 100'000;
    constexpr int kReturn = 0xc3;
    for (int steps = 0; steps < kMostSteps; ++steps) {
      const int opcode = take_opcode();
      if (opcode == kReturn) return;
      opcode == 0x0f ? execute_extended(int(take(8) & 0xff)) : execute(opcode);
    }
    give_up();
  }

 private:
  static constexpr int kRax = 0;
  static constexpr int kRcx = 1;
  static constexpr int kRdx = 2;
  static constexpr int kRsp = 4;
  enum Arithmetic : uint8_t { add, bit_or, add_carry, subtract_borrow, bit_and, subtract, bit_xor, compare, test };

  struct Location {
    uint64_t number = 0;  // of a register, or an address
    bool is_memory = false;
  };

  // What a ModRM byte names. With some opcodes the register's number chooses the operation instead.
  struct Operands {
    Location reg;
    Location other;

    int choice() const { return int(reg.number % 8); }
  };

  [[noreturn]] void give_up() const { refuse("beneath.host_code"_id, {{"place", start_}}); }

  int64_t take(int bits) {
    if (next_ > code_.size() || code_.size() - next_ < size_t(bits / 8)) give_up();
    return sign_extend(read_bits(&code_[std::exchange(next_, next_ + bits / 8)], bits / 8), bits);
  }
  uint64_t take_number() { return take(std::min(bits_, 32)); }

  int take_opcode() {
    start_ = next_;
    auto byte = uint8_t(take(8));
    bits_ = byte == 0x66 ? 16 : 32;
    if (byte == 0x66) byte = take(8);
    rex_ = byte >> 4 == 4 ? std::exchange(byte, take(8)) : 0;
    if ((rex_ & 8) != 0) bits_ = 64;
    return byte;
  }

  // The prefix has a fourth bit for each of three registers' numbers.
  Location register_in(int field, int rex_bit) const { return {uint64_t((field & 7) | (rex_ >> rex_bit & 1) << 3)}; }

  Operands take_operands() {
    const auto byte = uint8_t(take(8));
    const int mode = byte >> 6;
    if (mode == 3) return {register_in(byte >> 3, 2), register_in(byte, 0)};
    const bool is_indexed = byte % 8 == 4;
    const int base = is_indexed ? uint8_t(take(8)) : byte;
    const uint64_t index = register_in(base >> 3, 1).number;
    uint64_t address = is_indexed && index != kRsp ? registers_[index] << (base >> 6) : 0;
    const bool has_base = mode != 0 || base % 8 != 5;
    if (!has_base && !is_indexed) give_up();
    if (has_base) address += registers_[register_in(base, 0).number];
    if (mode != 0 || !has_base) address += take(mode == 1 ? 8 : 32);
    return {register_in(byte >> 3, 2), {address, true}};
  }

  char* bytes_at(Location location, int bits) {
    if (location.is_memory && location.number > memory_.size() - bits / 8) give_up();
    if (location.is_memory) return &memory_[location.number];
    const bool is_second_byte = bits == 8 && rex_ == 0 && location.number >= 4;  // ah, ch, dh or bh
    return reinterpret_cast<char*>(&registers_[location.number - (is_second_byte ? 4 : 0)]) + int{is_second_byte};
  }
  uint64_t get(Location location, int bits) { return read_bits(bytes_at(location, bits), bits / 8); }
  uint64_t get(Location location) { return get(location, bits_); }
  void set(Location location, uint64_t value) {
    if (!location.is_memory && bits_ == 32) registers_[location.number] = 0;
    std::memcpy(bytes_at(location, bits_), &value, bits_ / 8);
  }

  int64_t with_sign(uint64_t value) const { return sign_extend(value, bits_); }

  void calculate(int operation, Location to, uint64_t operand) {
    const uint64_t a = get(to);
    const uint64_t b = low_bits(operand, bits_);
    const int carried = int(carry_ && (operation == add_carry || operation == subtract_borrow));
    const int sign = operation == add || operation == add_carry ? 1 : -1;
    const __int128 sum = __int128{a} + sign * (__int128{b} + carried);
    const bool is_logic = operation == bit_or || operation == bit_and || operation == bit_xor || operation == test;
    result_ = with_sign(!is_logic ? uint64_t(sum) : operation == bit_or ? a | b : operation == bit_xor ? a ^ b : a & b);
    carry_ = !is_logic && sum >> bits_ != 0;
    overflow_ = !is_logic && __int128{with_sign(a)} + sign * (__int128{with_sign(b)} + carried) != result_;
    if (operation < compare) set(to, result_);
  }

  bool holds(int condition) const {
    const bool is_less = (result_ < 0) != overflow_;
    const bool is_even = std::popcount(uint8_t(result_)) % 2 == 0;
    const std::array tests{overflow_,   carry_,  result_ == 0, carry_ || result_ == 0,
                           result_ < 0, is_even, is_less,      is_less || result_ == 0};
    return tests[condition / 2 % 8] != (condition % 2 == 1);
  }

  void shift(const Operands& it, uint64_t distance) {
    const uint64_t value = get(it.other);
    distance %= std::max(bits_, 32);
    if (distance == 0) return set(it.other, value);
    if (it.choice() != 4 && it.choice() != 5 && it.choice() != 7) give_up();
    result_ = with_sign(it.choice() == 4   ? value << distance
                        : it.choice() == 5 ? value >> distance
                                           : with_sign(value) >> distance);
    carry_ = (value >> (it.choice() == 4 ? uint64_t(bits_) - distance : distance - 1) % 64 & 1) != 0;
    overflow_ = false;
    set(it.other, result_);
  }

  // These work on rdx and rax as one number. No dividend is really wider than its divisor.
  void multiply_or_divide(bool divides, bool has_sign, uint64_t operand) {
    const __int128 a = has_sign ? __int128{with_sign(get({kRax}))} : __int128{get({kRax})};
    const __int128 b = has_sign ? __int128{with_sign(operand)} : __int128{operand};
    if (bits_ == 8 || (divides && b == 0)) give_up();
    set({kRax}, uint64_t(divides ? a / b : a * b));
    set({kRdx}, uint64_t(divides ? a % b : a * b >> bits_));
  }

  void execute_on_one(const Operands& it) {
    const uint64_t value = get(it.other);
    switch (it.choice()) {
      case 0: return calculate(test, it.other, take_number());
      case 2: return set(it.other, ~value);
      case 3: return set(it.other, 0), calculate(subtract, it.other, value);
      default: return multiply_or_divide(it.choice() >= 6, it.choice() % 2 == 1, value);
    }
  }

  void jump(bool is_taken, int64_t distance) { next_ += is_taken ? distance : 0; }

  // Opcodes that come in pairs: the even one works on bytes.
  void execute_sized(int opcode) {
    if (opcode % 2 == 0) bits_ = 8;
    if (opcode < 0x40 && opcode % 8 >= 4) return calculate(opcode / 8, {kRax}, take_number());
    if (opcode / 2 == 0xa8 / 2) return calculate(test, {kRax}, take_number());
    const Operands it = take_operands();
    const auto [to, from] = (opcode & 2) == 0 ? std::pair(it.other, it.reg) : std::pair(it.reg, it.other);
    if (opcode < 0x40) return calculate(opcode / 8, to, get(from));
    switch (opcode & ~1) {
      case 0x80: return calculate(it.choice(), it.other, take_number());
      case 0x82: return calculate(it.choice(), it.other, take(8));
      case 0x84: return calculate(test, to, get(from));
      case 0x88:
      case 0x8a: return set(to, get(from));
      case 0xc0: return shift(it, take(8));
      case 0xc6: return set(it.other, take_number());
      case 0xd0: return shift(it, 1);
      case 0xd2: return shift(it, registers_[kRcx]);
      case 0xf6: return execute_on_one(it);
      case 0xfe: return count(it);
      default: give_up();
    }
  }

  void count(const Operands& it) {
    const bool carry = carry_;
    if (it.choice() > 1) give_up();
    calculate(it.choice() == 0 ? add : subtract, it.other, 1);
    carry_ = carry;
  }

  // Opcodes whose low bits name a register or a condition. False for any other.
  bool execute_in_a_row(int opcode) {
    const Location reg = register_in(opcode, 0);
    if (opcode / 16 == 5) bits_ = 64;
    if (opcode / 8 == 0xb0 / 8) bits_ = 8;
    switch (opcode & ~7) {
      case 0x50: set({registers_[kRsp] -= 8, true}, get(reg)); break;
      case 0x58: set(reg, get({std::exchange(registers_[kRsp], registers_[kRsp] + 8), true})); break;
      case 0x70:
      case 0x78: jump(holds(opcode), take(8)); break;
      case 0xb0:
      case 0xb8: set(reg, take(bits_)); break;
      default: return false;
    }
    return true;
  }

  void execute(int opcode) {
    if (execute_in_a_row(opcode)) return;
    const bool has_operands = opcode == 0x63 || opcode == 0x69 || opcode == 0x6b || opcode == 0x8d;
    const Operands it = has_operands ? take_operands() : Operands();
    switch (opcode) {
      case 0x63: return set(it.reg, sign_extend(get(it.other, 32), 32));
      case 0x69: return set(it.reg, get(it.other) * take_number());
      case 0x6b: return set(it.reg, get(it.other) * take(8));
      case 0x8d: return set(it.reg, it.other.number);
      case 0x98: return set({kRax}, sign_extend(registers_[kRax], bits_ / 2));
      case 0x99: return set({kRdx}, with_sign(registers_[kRax]) >> 63);
      case 0xe9: return jump(true, take(32));
      case 0xeb: return jump(true, take(8));
      default: return opcode < 0x40 && opcode % 8 >= 6 ? give_up() : execute_sized(opcode);
    }
  }

  void execute_extended(int opcode) {
    if (opcode / 16 == 8) return jump(holds(opcode), take(32));
    const Operands it = take_operands();
    if (opcode / 16 == 4) return set(it.reg, get(holds(opcode) ? it.other : it.reg));
    if (opcode / 16 == 9) return bits_ = 8, set(it.other, holds(opcode) ? 1 : 0);
    const int narrow = opcode % 2 == 0 ? 8 : 16;
    switch (opcode) {
      case 0x1f: return;  // padding
      case 0xaf: return set(it.reg, get(it.reg) * get(it.other));
      case 0xb6:
      case 0xb7: return set(it.reg, get(it.other, narrow));
      case 0xbe:
      case 0xbf: return set(it.reg, sign_extend(get(it.other, narrow), narrow));
      default: give_up();
    }
  }

  std::string_view code_;
  std::string& memory_;
  std::array<uint64_t, 16> registers_{};
  int64_t result_ = 0;  // the last that set the flags
  bool carry_ = false;
  bool overflow_ = false;
  size_t next_ = 0;
  // Of the instruction in hand
  size_t start_ = 0;
  int bits_ = 0;
  int rex_ = 0;
};

}  // namespace

void call_x86(std::string_view code, std::span<const uint64_t> arguments, std::string& memory) {
  Processor(code, arguments, memory).run();
}

}  // namespace warploom::tile
