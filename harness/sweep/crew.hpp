/// Threads that work while the calling one keeps watch. For harness/sweep/ only.
#pragma once

#include <atomic>
#include <functional>

namespace samestep {

/// Runs `work(0)` to `work(threads - 1)`, each on a thread whose float environment has been checked. Meanwhile the
/// calling thread runs `watch`: at once, then about 50 times a second, and once more at the end.
///
/// If any of them throws, `abandon` is set, on which `work` must return soon. The first exception is then passed on.
void run_crew(std::size_t threads, std::atomic<bool>& abandon, const std::function<void(std::size_t)>& work,
              const std::function<void()>& watch);

}  // namespace samestep
