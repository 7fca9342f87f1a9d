/// Feeds `AllocationMeter`, by replacing `operator new`. A sanitizer has replaced it already and needs its own for its
/// checks, so there the sanitizer's hooks are used instead.

#include <cstdlib>
#include <new>

#include "platform/allocations.hpp"

#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define SAMESTEP_SANITIZED
#elif defined(__has_feature)
#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer) || __has_feature(memory_sanitizer)
#define SAMESTEP_SANITIZED
#endif
#endif

#if defined(SAMESTEP_SANITIZED)
// GCC has these functions, but not their header.
extern "C" std::size_t __sanitizer_get_allocated_size(const volatile void* block);
extern "C" int __sanitizer_install_malloc_and_free_hooks(void (*on_malloc)(const volatile void*, std::size_t),
                                                         void (*on_free)(const volatile void*));
#elif defined(__APPLE__)
#include <malloc/malloc.h>
#else
#include <malloc.h>
#endif

namespace {

std::int64_t size_of(void* block) {
#if defined(SAMESTEP_SANITIZED)
  return static_cast<std::int64_t>(__sanitizer_get_allocated_size(block));
#elif defined(_WIN32)
  return static_cast<std::int64_t>(_msize(block));
#elif defined(__APPLE__)
  return static_cast<std::int64_t>(malloc_size(block));
#else
  return static_cast<std::int64_t>(malloc_usable_size(block));
#endif
}

void note_allocated(void* block) {
  samestep::HeapTally& tally = samestep::heap_tally_of_this_thread();
  if (tally.meters == 0) return;
  ++tally.allocations;
  tally.bytes += size_of(block);
}

void note_freed(void* block) {
  samestep::HeapTally& tally = samestep::heap_tally_of_this_thread();
  if (tally.meters != 0 && block != nullptr) tally.bytes -= size_of(block);
}

#if defined(SAMESTEP_SANITIZED)
[[maybe_unused]] const int kHooks = __sanitizer_install_malloc_and_free_hooks(
    [](const volatile void* block, std::size_t /*size*/) { note_allocated(const_cast<void*>(block)); },
    [](const volatile void* block) { note_freed(const_cast<void*>(block)); });
#endif

}  // namespace

#if !defined(SAMESTEP_SANITIZED)
// The array and nothrow forms call these. Over-aligned types have a pair of their own, and samestep has none.
void* operator new(std::size_t size) {
  void* block = std::malloc(size == 0 ? 1 : size);
  if (block == nullptr) throw std::bad_alloc();
  note_allocated(block);
  return block;
}

void operator delete(void* block) noexcept {
  note_freed(block);
  std::free(block);
}

void operator delete(void* block, std::size_t /*size*/) noexcept { operator delete(block); }
#endif
