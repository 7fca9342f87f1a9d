/// A stand-in for an outside implementation: `flat`, with its answers altered.
#pragma once

#include <functional>
#include <utility>

#include "harness/candidates/built_in.hpp"
#include "harness/sweep/sweep.hpp"
#include "harness/tests/town.hpp"

namespace samestep::testing {

class Altered final : public Implementation {
 public:
  /// May change the output, and may give a lapse.
  using Change = std::function<std::optional<Lapse>(const Op& op, const void* in, void* out)>;

  explicit Altered(Change change, std::string_view inner = "flat")
      : change_(std::move(change)), inner_(samestep::built_in(inner)) {}

  [[nodiscard]] std::string name() const override { return "pipe:./altered 'port'"; }
  [[nodiscard]] bool answers(const Op& op) const override { return op.name != lacked_op; }
  [[nodiscard]] bool takes_any_world() const override { return loads_any_world; }
  [[nodiscard]] std::unique_ptr<Runner> start(const OpenWorld& world) const override {
    if (on_start) on_start();
    return std::make_unique<AlteredRunner>(inner_->start(world), change_);
  }

  std::string_view lacked_op;
  bool loads_any_world = true;
  std::function<void()> on_start;

 private:
  class AlteredRunner final : public Runner {
   public:
    AlteredRunner(std::unique_ptr<Runner> inner, Change change)
        : inner_(std::move(inner)), change_(std::move(change)) {}

    void run(const Op& op, const Values& inputs, Answers& answers) override {
      inner_->run(op, inputs, answers);
      if (!change_) return;
      const std::vector<Lapse> refusals = std::exchange(answers.lapses, {});
      auto refusal = refusals.begin();
      for (std::size_t i = 0; i < inputs.size(); ++i) {
        const bool is_refused = refusal != refusals.end() && refusal->index == i;
        std::optional<Lapse> lapse = is_refused ? *refusal++ : change_(op, inputs[i], answers.outputs[i]);
        if (lapse) answers.lapses.emplace_back(*lapse).index = i;
      }
    }

    std::optional<Trace> trace(const Op& /*op*/, const void* /*in*/, TraceLevel /*level*/) override { return {}; }

   private:
    std::unique_ptr<Runner> inner_;
    Change change_;
  };

  Change change_;
  std::shared_ptr<const Implementation> inner_;
};

/// Against `graph`, on one thread, with time enough for shrinking on the slowest machine.
inline SweepOptions sweep_of(std::shared_ptr<const Implementation> candidate, std::string_view ops,
                             std::uint64_t cases) {
  return {.pair = {built_in("graph"), std::move(candidate)},
          .ops = select_ops(ops),
          .cases = cases,
          .threads = 1,
          .shrink = {.seconds = 3600}};
}

}  // namespace samestep::testing
