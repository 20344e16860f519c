// What calls and copies cost, in microseconds and bytes in each microsecond. They are rounded from one
// run each of call_costs.cu and library_costs.cu in tests/bench on an H100, and serve for every model.
#pragma once

namespace warploom::runtime::costs {

// On the host
inline constexpr double kQuery = 0.3;
inline constexpr double kEnqueue = 1.4;  // of a copy or an event
inline constexpr double kLaunch = 4.1;   // fills, and copies on the device, are kernels too
inline constexpr double kAllocate = 36;
inline constexpr double kFree = 31;
inline constexpr double kInstantiateNode = 4;
inline constexpr double kGraphLaunch = 1.6;
inline constexpr double kLibraryProduct = 11;  // cuBLAS must choose a kernel first

// Between the two: the benchmark gives only the sum of these.
inline constexpr double kToReachTheDevice = 2;
inline constexpr double kToReachTheHost = 1.5;

// On the device
inline constexpr double kToStart = 1.9;  // any kernel or copy
inline constexpr double kPinnedRate = 54'000;
inline constexpr double kPageableRate = 11'000;
inline constexpr double kToStartInAGraph = 0.5;

// For a launch by a kernel: after whatever it must wait for, and after the launch that was made before it
inline constexpr double kToStartAChild = 6.3;
inline constexpr double kToStartATail = 10.3;
inline constexpr double kBetweenChildren = 0.33;

// The share of the GPU's peak that a library's arithmetic reaches, and the operations that would take as long as
// making one random number.
inline constexpr double kLibraryEfficiency = 0.75;
inline constexpr double kUniformOperations = 200;
inline constexpr double kNormalOperations = 770;

}  // namespace warploom::runtime::costs
