// What calls and copies cost, in microseconds and bytes in each microsecond. They are rounded from one
// run of tests/bench/call_costs.cu on an H100, and serve for every model, since the host decides most of them.
#pragma once

namespace warploom::runtime::costs {

// On the host
inline constexpr double kQuery = 0.3;
inline constexpr double kEnqueue = 1.4;  // of a copy or an event
inline constexpr double kLaunch = 4.1;   // fills, and copies on the device, are kernels too
inline constexpr double kAllocate = 36;
inline constexpr double kFree = 31;

// Between the two: the benchmark gives only the sum of these.
inline constexpr double kToReachTheDevice = 2;
inline constexpr double kToReachTheHost = 1.5;

// On the device
inline constexpr double kToStart = 1.9;  // any kernel or copy
inline constexpr double kPinnedRate = 54'000;
inline constexpr double kPageableRate = 11'000;

}  // namespace warploom::runtime::costs
