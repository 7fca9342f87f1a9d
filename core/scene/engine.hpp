#pragma once

#include <array>
#include <atomic>
#include <memory>

#include "core/scene/scene.hpp"
#include "core/transition/transition.hpp"

namespace samestep {

/// Resolves moves in one scene, on one thread at a time. It owns the scratch that they work in, so that a resolve
/// allocates nothing. For more threads, make an engine for each over the same atlas.
class Engine {
 public:
  /// How many leases may be open at once. The game itself nests two.
  static constexpr std::size_t kMaxNesting = 10;

  enum class Scratch : std::uint8_t {
    reused,  ///< Reset for each lease.
    fresh,   ///< Made anew for each lease: the reference against which reuse is tested.
  };

  /// The use of one transition, until the end of the scope.
  class Lease {
   public:
    Lease(const Lease&) = delete;
    Lease& operator=(const Lease&) = delete;
    ~Lease() { engine_.end_lease(); }

    [[nodiscard]] Transition& operator*() const { return transition_; }
    [[nodiscard]] Transition* operator->() const { return &transition_; }

   private:
    friend class Engine;
    Lease(Engine& engine, Transition& transition) : engine_(engine), transition_(transition) {}

    Engine& engine_;
    Transition& transition_;
  };

  Engine(std::shared_ptr<const Atlas> atlas, Rules rules, Scratch scratch = Scratch::reused);

  [[nodiscard]] Scene& scene() { return scene_; }
  [[nodiscard]] Rules rules() const { return scene_.rules(); }

  /// A transition in its initial state. A nested lease gets another one. Throws past `kMaxNesting`, and when another
  /// thread holds a lease.
  [[nodiscard]] Lease lease();

  /// Shows the inner calls of later leases to `tracer`, or to nobody.
  void set_tracer(Tracer* tracer) { tracer_ = tracer; }

 private:
  void end_lease();

  Scene scene_;
  Scratch scratch_;
  Tracer* tracer_ = nullptr;
  std::array<std::unique_ptr<Transition>, kMaxNesting> transitions_;
  std::size_t open_leases_ = 0;
  std::atomic<const void*> leaseholder_ = nullptr;  ///< Stands for the thread that has leases open.
};

}  // namespace samestep
