#include "platform/allocations.hpp"

#include <new>

#include "platform/error.hpp"

namespace samestep {

HeapTally& heap_tally_of_this_thread() {
  thread_local HeapTally tally;
  return tally;
}

bool AllocationMeter::works() {
  static const bool counts = [] {
    HeapTally& tally = heap_tally_of_this_thread();
    const HeapTally before = tally;
    tally.meters = 1;
    // Volatile, because the compiler assumes that allocating changes nothing else.
    void* (*const volatile allocate)(std::size_t) = &::operator new;
    ::operator delete(allocate(1));
    const bool counted = tally.allocations != before.allocations;
    tally = before;
    return counted;
  }();
  return counts;
}

AllocationMeter::AllocationMeter()
    : allocations_before_(heap_tally_of_this_thread().allocations), bytes_before_(heap_tally_of_this_thread().bytes) {
  if (!works()) throw Error("this program cannot count allocations: it must link samestep::counting");
  ++heap_tally_of_this_thread().meters;
}

AllocationMeter::~AllocationMeter() { --heap_tally_of_this_thread().meters; }

std::uint64_t AllocationMeter::allocations() const {
  return heap_tally_of_this_thread().allocations - allocations_before_;
}

std::int64_t AllocationMeter::retained_bytes() const { return heap_tally_of_this_thread().bytes - bytes_before_; }

}  // namespace samestep
