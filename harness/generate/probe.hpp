/// Running a case on the built-in graph, to learn which way it went.
#pragma once

#include <array>
#include <map>

#include "core/scene/engine.hpp"
#include "harness/generate/leftovers.hpp"
#include "harness/ops/op.hpp"
#include "harness/schema/values.hpp"

namespace samestep::generate {

/// Two cases with different signatures took different branches somewhere.
using Signature = std::uint64_t;

class Probe final : private Tracer {
 public:
  /// Turns to an op and an engine, and forgets what was seen so far.
  void start(const Op& op, Engine& engine);

  /// A hash of the case's inner calls and of the discrete fields of its output. None if it is refused.
  [[nodiscard]] std::optional<Signature> run(const void* in);

  /// Of the last run, as are the next two.
  [[nodiscard]] const void* output() const { return output_->get(); }

  [[nodiscard]] const Leftovers& leftovers() const { return leftovers_; }

  /// Whether it had an outcome, or made one call after another, as no run since `start` had.
  [[nodiscard]] bool was_novel() const { return was_novel_; }

 private:
  void enter(const Call& call, const Transition& t) override;
  void leave(const Returned& result, const Transition& t) override;
  void note_event(std::uint64_t event);
  void note_output(const Type& type, const void* value);
  void note_sight(std::uint64_t sight);

  Engine* engine_ = nullptr;
  const Op* op_ = nullptr;
  std::map<const Type*, Value> outputs_;
  Value* output_ = nullptr;

  Signature signature_ = 0;
  std::uint64_t choices_ = 0;  ///< A hash of the output's flags and enumerations alone.
  std::uint64_t last_event_ = 0;
  std::array<bool, 4096> seen_{};
  bool was_novel_ = false;
  Leftovers leftovers_;
};

}  // namespace samestep::generate
