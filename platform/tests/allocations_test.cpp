#include "platform/allocations.hpp"

#include <doctest/doctest.h>

#include <memory>
#include <thread>
#include <vector>

namespace samestep {
namespace {

TEST_CASE("a meter counts allocations, and the bytes that are not given back") {
  const AllocationMeter outer;
  auto list = std::make_unique<std::vector<char>>(1000);
  const AllocationMeter inner;
  auto array = std::make_unique<char[]>(5000);
  const std::int64_t held = outer.retained_bytes();
  list.reset();
  array.reset();
  const std::uint64_t all = outer.allocations();
  const std::uint64_t later = inner.allocations();
  const std::int64_t left = outer.retained_bytes();

  CHECK(all == 3);
  CHECK(later == 1);
  CHECK(held >= 6000);
  CHECK(left == 0);
}

TEST_CASE("a meter does not count for other threads") {
  const AllocationMeter meter;
  std::thread([] { const std::vector<std::vector<int>> lists(1000, {1}); }).join();
  CHECK(meter.allocations() < 10);
}

}  // namespace
}  // namespace samestep
