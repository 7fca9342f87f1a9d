#include "harness/sweep/crew.hpp"

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <thread>
#include <vector>

#include "core/math/scalar.hpp"

namespace samestep {
namespace {

constexpr std::chrono::milliseconds kWatchInterval{20};

}  // namespace

void run_crew(std::size_t threads, std::atomic<bool>& abandon, const std::function<void(std::size_t)>& work,
              const std::function<void()>& watch) {
  std::mutex mutex;
  std::condition_variable one_finished;
  std::size_t finished = 0;
  std::exception_ptr first_error;
  const auto guarded = [&](const std::function<void()>& action) {
    try {
      action();
    } catch (...) {
      const std::scoped_lock lock(mutex);
      if (!first_error) first_error = std::current_exception();
      abandon = true;
    }
  };
  const auto member = [&](std::size_t index) {
    guarded([&] {
      check_float_environment();
      work(index);
    });
    const std::scoped_lock lock(mutex);
    ++finished;
    one_finished.notify_one();
  };

  std::vector<std::thread> crew;
  guarded([&] {
    watch();
    for (std::size_t i = 0; i < threads; ++i) crew.emplace_back(member, i);
  });
  for (bool all_finished = false; !all_finished;) {
    std::unique_lock lock(mutex);
    all_finished = one_finished.wait_for(lock, kWatchInterval, [&] { return finished == crew.size(); });
    const bool has_failed = first_error != nullptr;
    lock.unlock();
    if (!has_failed) guarded(watch);
  }
  for (std::thread& thread : crew) thread.join();
  if (first_error) std::rethrow_exception(first_error);
}

}  // namespace samestep
