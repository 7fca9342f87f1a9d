#include "core/scene/engine.hpp"

#include "platform/error.hpp"

namespace samestep {
namespace {

/// An address that no other running thread has.
const void* this_thread() {
  thread_local const char mark = 0;
  return &mark;
}

}  // namespace

Engine::Engine(std::shared_ptr<const Atlas> atlas, Rules rules, Scratch scratch)
    : scene_(std::move(atlas), rules), scratch_(scratch) {}

Engine::Lease Engine::lease() {
  const void* holder = nullptr;
  if (!leaseholder_.compare_exchange_strong(holder, this_thread(), std::memory_order_acquire) &&
      holder != this_thread()) {
    throw Error("an engine serves one thread at a time: give each thread its own");
  }
  if (open_leases_ == kMaxNesting)
    throw Error("resolves are nested more than " + std::to_string(kMaxNesting) + " deep");

  std::unique_ptr<Transition>& transition = transitions_[open_leases_];
  if (!transition || scratch_ == Scratch::fresh) transition = std::make_unique<Transition>();
  transition->reset(scene_, tracer_);
  ++open_leases_;
  return {*this, *transition};
}

void Engine::end_lease() {
  if (--open_leases_ == 0) leaseholder_.store(nullptr, std::memory_order_release);
}

}  // namespace samestep
