/// Counting what a thread takes from the heap.
///
/// Only a program that links `samestep::counting` counts. That target replaces `operator new`, so no library links it.
#pragma once

#include <cstddef>
#include <cstdint>

namespace samestep {

/// Counts for the calling thread, from its construction on. Meters may overlap.
class AllocationMeter {
 public:
  /// Throws in a program that does not count, where every reading would be a false zero.
  AllocationMeter();
  AllocationMeter(const AllocationMeter&) = delete;
  AllocationMeter& operator=(const AllocationMeter&) = delete;
  ~AllocationMeter();

  /// Whether this program counts. It does not if a tool such as Valgrind has taken over the heap.
  [[nodiscard]] static bool works();

  [[nodiscard]] std::uint64_t allocations() const;

  /// The bytes that the thread has allocated, less those that it has freed, as the heap rounds them.
  [[nodiscard]] std::int64_t retained_bytes() const;

 private:
  std::uint64_t allocations_before_;
  std::int64_t bytes_before_;
};

/// What `samestep::counting` adds to.
struct HeapTally {
  std::size_t meters = 0;  ///< Nothing is counted without one.
  std::uint64_t allocations = 0;
  std::int64_t bytes = 0;
};

[[nodiscard]] HeapTally& heap_tally_of_this_thread();

}  // namespace samestep
