#include "harness/shrink/shrink.hpp"

#include "harness/ops/bodies.hpp"
#include "harness/shrink/edits.hpp"
#include "harness/shrink/reduce.hpp"
#include "platform/clock.hpp"
#include "platform/error.hpp"

namespace samestep {
namespace {

/// A smaller world can free the input, and the other way round, but seldom more often than this.
constexpr int kRounds = 3;

/// Enough to bring the longest move down to one step.
constexpr int kMostCuts = 24;

/// A trajectory that starts where `whole` stands before tick `first`, and ends with tick `last`. A body's clock and its
/// own cell list are in no input, so this is only a guess at the same mismatch.
TrajectoryIn stretch_of(const TrajectoryIn& whole, const TrajectoryOut& states, std::size_t first, std::size_t last) {
  TrajectoryIn stretch = whole;
  stretch.ticks.resize(last + 1);
  if (first == 0) return stretch;
  stretch.ticks.erase(stretch.ticks.begin(), stretch.ticks.begin() + static_cast<std::ptrdiff_t>(first));

  const BodyState& state = states.ticks[first - 1];
  BodySpec& body = stretch.body;
  body.position = {state.cell, state.origin, state.orientation};
  body.state = state.state;
  body.transient_state = state.transient_state;
  body.velocity = state.velocity;
  body.acceleration = state.acceleration;
  body.omega = state.omega;
  body.contact_plane = state.contact_plane;
  body.contact_plane_cell_id = state.contact_plane_cell_id;
  body.sliding_normal = state.sliding_normal;

  double now = 0;
  for (std::size_t i = 0; i <= first; ++i) now += whole.ticks[i].dt;
  stretch.ticks.front().dt = now - state.update_time;
  return stretch;
}

class Shrinker {
 public:
  Shrinker(Trial& trial, AnsweredCase mismatch, Cause cause, ShrinkLimits limits)
      : trial_(&trial), best_(std::move(mismatch)), cause_(std::move(cause)), left_(std::move(limits)) {}

  [[nodiscard]] Shrunk result() const { return {best_, trial_->world(), cut_short_}; }

  /// Cuts a trajectory down to the tick in which the two part, or to as few before it as will do.
  void isolate_tick() {
    if (best_.op->name != "trajectory" || !best_.has_outputs()) return;
    const auto last = parting_of(trial_->pair().comparison, best_).tick;
    if (!last) return;
    const AnsweredCase whole = best_;
    const auto& in = *static_cast<const TrajectoryIn*>(whole.input.get());
    const auto& states = *static_cast<const TrajectoryOut*>(whole.reference.output.get());
    for (std::size_t before = 0;; before = std::min((2 * before) + 1, *last)) {
      const TrajectoryIn stretch = stretch_of(in, states, *last - before, *last);
      if (try_input(Value(*whole.op->input, &stretch)) || before == *last) return;
    }
  }

  /// Cuts a move down to the part in which the two differ: its start, or the rest from where the reference stands then.
  void shorten_move() {
    if (best_.op->name != "transition") return;
    for (int cuts = 0; cuts < kMostCuts && (cut_move(0.5F) || cut_move(0.25F) || cut_move(0.75F));) ++cuts;
  }

  bool shrink_input() {
    Value input = best_.input;
    return reduce_input(input, [&] { return try_input(input); });
  }

  bool shrink_world() {
    const std::set<std::uint32_t> named = ids_in(best_.input);
    const auto still_fails = [&](world::World& smaller) {
      if (!take_step(left_.world_steps)) return false;
      remove_unused(smaller, named);
      return try_world(smaller);
    };
    world::World world = *trial_->world().source().whole();
    if (world::World tidied = world; still_fails(tidied)) world = std::move(tidied);
    return reduce_world(world, still_fails);
  }

 private:
  bool take_step(std::size_t& steps_left) {
    if (steps_left == 0 || cut_short_) return false;
    cut_short_ = steady_seconds() - start_ >= left_.seconds || (left_.stop && left_.stop());
    --steps_left;
    return !cut_short_;
  }

  bool try_case(Trial& trial, const Value& input) {
    AnsweredCase answered = trial.run(*best_.op, input);
    if (!trial.has_cause(answered, cause_)) return false;
    best_ = std::move(answered);
    return true;
  }

  bool try_input(const Value& input) { return take_step(left_.input_steps) && try_case(*trial_, input); }

  bool cut_move(float share) {
    const Op& op = *best_.op;
    const TransitionIn whole = *static_cast<const TransitionIn*>(best_.input.get());
    if (!is_on_map(landblock_of(whole.begin_pos.cell)) || !is_on_map(landblock_of(whole.end_pos.cell))) return false;
    const Vec offset = get_offset(whole.begin_pos, whole.end_pos);
    if (whole.spheres.empty() || !(length(offset) > whole.spheres[kFoot].radius * whole.scale)) return false;

    TransitionIn start = whole;
    start.end_pos = {whole.begin_pos.cell, whole.begin_pos.origin + (offset * share), whole.end_pos.orientation};
    if (try_input(Value(*op.input, &start))) return true;
    if (!take_step(left_.input_steps)) return false;
    const Reply reply = ask(trial_->reference(), op, Value(*op.input, &start));
    const auto& midway = *static_cast<const MoveOut*>(reply.output.get());
    if (reply.lapse || !midway.result || !midway.cur_pos) return false;
    TransitionIn rest = whole;
    rest.begin_pos = *midway.cur_pos;
    rest.mover.state = midway.mover_state;
    rest.contact = midway.contact;
    return !positions_equal(rest.begin_pos, whole.begin_pos) && try_input(Value(*op.input, &rest));
  }

  bool try_world(const world::World& world) {
    try {
      auto trial = std::make_unique<Trial>(trial_->pair(), open_in_memory(world));
      if (!try_case(*trial, best_.input)) return false;
      own_trial_ = std::move(trial);
      trial_ = own_trial_.get();
      return true;
    } catch (const Error&) {
      return false;  // The edit left a world that does not load.
    }
  }

  Trial* trial_;
  std::unique_ptr<Trial> own_trial_;
  AnsweredCase best_;
  Cause cause_;
  ShrinkLimits left_;
  double start_ = steady_seconds();
  bool cut_short_ = false;
};

}  // namespace

Shrunk shrink_input(Trial& trial, const AnsweredCase& mismatch, const Cause& cause, const ShrinkLimits& limits) {
  Shrinker shrinker(trial, mismatch, cause, limits);
  shrinker.isolate_tick();
  shrinker.shorten_move();
  for (int round = 0; round < kRounds && shrinker.shrink_input();) ++round;
  return shrinker.result();
}

Shrunk shrink(const Pair& pair, const OpenWorld& world, const AnsweredCase& mismatch, const Cause& cause,
              const ShrinkLimits& limits) {
  Trial trial(pair, world);
  Shrinker shrinker(trial, mismatch, cause, limits);
  shrinker.isolate_tick();
  shrinker.shorten_move();
  // The world goes first: an input that is rounded while all the geometry is there comes to rely on more of it.
  for (int round = 0; round < kRounds; ++round) {
    const bool world_is_smaller = shrinker.shrink_world();
    if (!world_is_smaller && round > 0) break;
    if (!shrinker.shrink_input()) break;
  }
  return shrinker.result();
}

}  // namespace samestep
