// A matrix that is spread over the registers of a warp, and the tables that take it out of them and put it back.
#pragma once

#include <vector>

#include "sim/core/bytes.h"
#include "sim/exec/decoder.h"
#include "sim/ptx/matrices.h"

namespace warploom::exec {

struct Fragment {
  ptx::Placement placement;
  int element_bits = 0;
  int elements_per_slot = 0;
  std::vector<Slot> slots;  // any beyond those needed repeat the first ones, as wmma's do

  int rows() const { return ptx::size_of(placement).row; }
  int columns() const { return ptx::size_of(placement).column; }
  int elements_per_lane() const { return rows() * columns() / kWarpSize; }
  Fragment on_its_side() const { return {ptx::transposed(placement), element_bits, elements_per_slot, slots}; }
};

// Takes the shape from the instruction's modifiers.
ptx::MatrixForm take_matrix_form(Decoder& d);

// The registers of an operand, to be read or written.
Fragment source_fragment(Decoder& d, const ptx::MatrixForm& form, ptx::MatrixForm::Role role, size_t position);
Fragment result_fragment(Decoder& d, const ptx::MatrixForm& form, ptx::MatrixForm::Role role, size_t position);

// Emits the move of a matrix from one fragment to another, which may hold only some of its rows, or more.
void rearrange(Decoder& d, const Fragment& from, const Fragment& to);

// Where a fragment's elements go in an array of words, and come from. Word is uint32_t, or uint64_t for doubles.
template <typename Word>
class WordMap {
 public:
  // `together` neighbours share a word. place_of(cell) is the word of the first of them.
  template <typename PlaceOf>
  WordMap(const Fragment& fragment, int together, PlaceOf place_of)
      : mask_(Word(low_bits(~uint64_t{0}, together * fragment.element_bits))) {
    const int per_slot = fragment.elements_per_slot;
    for (int element = 0; element < std::min(fragment.elements_per_lane(), int(fragment.slots.size()) * per_slot);
         element += together) {
      Part& part = parts_.emplace_back(fragment.slots[element / per_slot], element % per_slot * fragment.element_bits);
      for (int lane = 0; lane < kWarpSize; ++lane)
        part.places[lane] = uint16_t(place_of(ptx::cell_at(fragment.placement, lane, element)));
    }
  }

  void read(const Warp& warp, Word* words) const {
    for (const Part& part : parts_) {
      Lanes<Word> values = warp.lanes<Word>(part.slot);
      for (Word& value : values) value = value >> part.shift & mask_;
      for (int lane = 0; lane < kWarpSize; ++lane) words[part.places[lane]] = values[lane];
    }
  }

  void write(const Warp& warp, const Word* words) const {
    for (const Part& part : parts_) {
      const Lanes<Word>& old = warp.lanes<Word>(part.slot);
      const Word kept = (Word{1} << part.shift) - 1;
      warp.write<Word>(part.slot, warp.active, [&, shift = part.shift](int lane) {
        return (old[lane] & kept) | words[part.places[lane]] << shift;
      });
    }
  }

 private:
  struct Part {
    Slot slot;
    int shift;
    Lanes<uint16_t> places;
  };

  Word mask_;
  std::vector<Part> parts_;
};

}  // namespace warploom::exec
