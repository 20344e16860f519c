#include "sim/ptx/opcode.h"

#include <algorithm>
#include <array>

#include "sim/core/table.h"

namespace warploom::ptx {
namespace {

using Memory = OpcodeTraits::Memory;

// clang-format off
constexpr auto kOpcodes = std::to_array<OpcodeTraits>({
    {Opcode::add, "add"}, {Opcode::addc, "addc"}, {Opcode::sub, "sub"}, {Opcode::subc, "subc"},
    {Opcode::mul, "mul"}, {Opcode::mul24, "mul24"}, {Opcode::mad, "mad"}, {Opcode::mad24, "mad24"},
    {Opcode::madc, "madc"}, {Opcode::fma, "fma"}, {Opcode::div, "div"}, {Opcode::rem, "rem"}, {Opcode::abs, "abs"},
    {Opcode::neg, "neg"}, {Opcode::min, "min"}, {Opcode::max, "max"}, {Opcode::sad, "sad"}, {Opcode::dp2a, "dp2a"},
    {Opcode::dp4a, "dp4a"}, {Opcode::rcp, "rcp"}, {Opcode::sqrt, "sqrt"}, {Opcode::rsqrt, "rsqrt"},
    {Opcode::sin, "sin"}, {Opcode::cos, "cos"}, {Opcode::lg2, "lg2"}, {Opcode::ex2, "ex2"}, {Opcode::tanh, "tanh"},
    {Opcode::copysign, "copysign"}, {Opcode::testp, "testp"},

    {Opcode::bit_and, "and"}, {Opcode::bit_or, "or"}, {Opcode::bit_xor, "xor"}, {Opcode::bit_not, "not"},
    {Opcode::cnot, "cnot"}, {Opcode::lop3, "lop3"}, {Opcode::shl, "shl"}, {Opcode::shr, "shr"},
    {Opcode::shf, "shf"}, {Opcode::popc, "popc"}, {Opcode::clz, "clz"}, {Opcode::bfind, "bfind"},
    {Opcode::fns, "fns"}, {Opcode::brev, "brev"}, {Opcode::bfe, "bfe"}, {Opcode::bfi, "bfi"},
    {Opcode::bmsk, "bmsk"}, {Opcode::szext, "szext"}, {Opcode::prmt, "prmt"},

    {Opcode::vadd, "vadd"}, {Opcode::vsub, "vsub"}, {Opcode::vabsdiff, "vabsdiff"}, {Opcode::vmin, "vmin"},
    {Opcode::vmax, "vmax"}, {Opcode::vshl, "vshl"}, {Opcode::vshr, "vshr"}, {Opcode::vmad, "vmad"},
    {Opcode::vset, "vset"}, {Opcode::vadd2, "vadd2"}, {Opcode::vsub2, "vsub2"}, {Opcode::vavrg2, "vavrg2"},
    {Opcode::vabsdiff2, "vabsdiff2"}, {Opcode::vmin2, "vmin2"}, {Opcode::vmax2, "vmax2"}, {Opcode::vset2, "vset2"},
    {Opcode::vadd4, "vadd4"}, {Opcode::vsub4, "vsub4"}, {Opcode::vavrg4, "vavrg4"},
    {Opcode::vabsdiff4, "vabsdiff4"}, {Opcode::vmin4, "vmin4"}, {Opcode::vmax4, "vmax4"}, {Opcode::vset4, "vset4"},

    {Opcode::set, "set"}, {Opcode::setp, "setp"}, {Opcode::selp, "selp"}, {Opcode::slct, "slct"},
    {Opcode::mov, "mov"}, {Opcode::cvt, "cvt"}, {Opcode::cvta, "cvta"}, {Opcode::isspacep, "isspacep"},
    {Opcode::mapa, "mapa"}, {Opcode::getctarank, "getctarank"},

    {.opcode = Opcode::ld, .name = "ld", .memory = Memory::load},
    {.opcode = Opcode::ldu, .name = "ldu", .memory = Memory::load},
    {.opcode = Opcode::st, .name = "st", .memory = Memory::store},
    {.opcode = Opcode::atom, .name = "atom", .memory = Memory::atomic, .is_strong = true},
    {.opcode = Opcode::red, .name = "red", .memory = Memory::atomic, .is_strong = true},
    {Opcode::multimem, "multimem"},
    {.opcode = Opcode::cp, .name = "cp", .has_result = false},
    {.opcode = Opcode::mbarrier, .name = "mbarrier", .is_strong = true},
    {.opcode = Opcode::membar, .name = "membar", .polls = true},
    {.opcode = Opcode::fence, .name = "fence", .polls = true},
    {Opcode::prefetch, "prefetch"}, {Opcode::prefetchu, "prefetchu"}, {Opcode::createpolicy, "createpolicy"},
    {Opcode::applypriority, "applypriority"}, {Opcode::discard, "discard"}, {Opcode::tensormap, "tensormap"},
    {Opcode::alloca, "alloca"}, {Opcode::stacksave, "stacksave"},
    {.opcode = Opcode::stackrestore, .name = "stackrestore", .has_result = false},

    {.opcode = Opcode::tex, .name = "tex", .is_approximate = true},
    {Opcode::tld4, "tld4"}, {Opcode::txq, "txq"}, {Opcode::istypep, "istypep"}, {Opcode::suld, "suld"},
    {Opcode::sust, "sust"}, {Opcode::sured, "sured"}, {Opcode::suq, "suq"},

    {.opcode = Opcode::wmma, .name = "wmma", .memory = Memory::matrix, .is_approximate = true},
    {.opcode = Opcode::mma, .name = "mma", .is_approximate = true},
    {.opcode = Opcode::wgmma, .name = "wgmma", .is_approximate = true},
    {Opcode::tcgen05, "tcgen05"},
    {.opcode = Opcode::ldmatrix, .name = "ldmatrix", .memory = Memory::matrix},
    {.opcode = Opcode::stmatrix, .name = "stmatrix", .memory = Memory::matrix},
    {Opcode::movmatrix, "movmatrix"},

    {.opcode = Opcode::shfl, .name = "shfl", .control = Control::warp_sync},
    {.opcode = Opcode::vote, .name = "vote", .control = Control::warp_sync},
    {.opcode = Opcode::match, .name = "match", .control = Control::warp_sync},
    {.opcode = Opcode::redux, .name = "redux", .control = Control::warp_sync},
    {.opcode = Opcode::elect, .name = "elect", .control = Control::warp_sync},
    {Opcode::activemask, "activemask"},
    {.opcode = Opcode::bar, .name = "bar", .control = Control::barrier},
    {.opcode = Opcode::barrier, .name = "barrier", .control = Control::barrier},

    {.opcode = Opcode::bra, .name = "bra", .control = Control::branch, .has_result = false},
    {.opcode = Opcode::brx, .name = "brx", .control = Control::table_branch, .has_result = false},
    {.opcode = Opcode::call, .name = "call", .control = Control::call, .has_result = false},
    {.opcode = Opcode::ret, .name = "ret", .control = Control::leave},
    {.opcode = Opcode::exit, .name = "exit", .control = Control::exit},
    {.opcode = Opcode::trap, .name = "trap", .control = Control::exit},
    {Opcode::brkpt, "brkpt"},
    {.opcode = Opcode::nanosleep, .name = "nanosleep", .has_result = false, .polls = true},
    {Opcode::pmevent, "pmevent"}, {Opcode::griddepcontrol, "griddepcontrol"}, {Opcode::setmaxnreg, "setmaxnreg"},
    {Opcode::clusterlaunchcontrol, "clusterlaunchcontrol"},
    {Opcode::unknown, ""},
});
// clang-format on
static_assert(has_a_row_for_each(kOpcodes, &OpcodeTraits::opcode, Opcode::unknown));

}  // namespace

const OpcodeTraits& traits_of(Opcode opcode) { return kOpcodes[size_t(opcode)]; }

Opcode opcode_named(std::string_view name) {
  return std::ranges::find(kOpcodes.begin(), kOpcodes.end() - 1, name, &OpcodeTraits::name)->opcode;
}

}  // namespace warploom::ptx
