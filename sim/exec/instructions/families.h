// The instruction set, a file for each family. To add an instruction, add a row to its family.
#pragma once

#include "sim/exec/decoder.h"

namespace warploom::exec {

const Family& integer_family();
const Family& bit_family();
const Family& video_family();
const Family& float_family();
const Family& half_family();
const Family& comparison_family();
const Family& conversion_family();
const Family& load_store_family();
const Family& stack_family();
const Family& atomic_family();
const Family& async_family();
const Family& mbarrier_family();
const Family& cluster_family();
const Family& tensor_map_family();
const Family& warp_family();
const Family& control_family();
const Family& matrix_family();
const Family& texture_family();
const Family& surface_family();

// Arithmetic opcodes such as `add` belong to a different family for each kind of type.
const Family& family_for(const ptx::Instruction& instruction);

// Forms of opcodes that belong to other families.
void decode_asynchronous_store(Decoder& decoder);  // st.async and red.async
void decode_arrival_of_copies(Decoder& decoder);   // cp.async.mbarrier.arrive
void decode_cluster_barrier(Decoder& decoder);

// %tid.x and its like.
Slot special_register(Decoder& decoder, std::string_view name);

// A call to one of the functions that the driver provides: printf, assert, malloc and free.
void decode_system_call(Decoder& decoder, std::string_view name);

}  // namespace warploom::exec
