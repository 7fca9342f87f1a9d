#include "harness/soak/visit.hpp"

#include "harness/traveller.hpp"
#include "platform/error.hpp"

namespace samestep {
namespace {

constexpr float kTick = 1.0F / 30;
constexpr int kDoorOpens = 25;  ///< This and the next three count ticks.
constexpr int kTurnBack = 65;
constexpr int kLeave = 120;
constexpr int kBetweenShots = 10;

constexpr float kRunSpeed = 4;
constexpr float kJumpSpeed = 4;
constexpr float kShotSpeed = 30;
constexpr float kCameraBoom = 4;
constexpr Vec kEye{0, 0, 1.35F};

class Visit {
 public:
  Visit(const Stop& stop, Rng rng, Rules rules, const Resolve& resolve, PlayEvents& events)
      : stop_(stop), rng_(rng), rules_(rules), resolve_(resolve), events_(events) {}

  void play() {
    if (stop_.door) move_.objects = {*stop_.door};
    Traveller player = arrive(MoverClass::player);
    Traveller remote = arrive(MoverClass::remote);
    Vec course = stop_.heading + wobble(0.1F);
    for (int tick = 0; tick < kLeave; ++tick) {
      if (tick == kDoorOpens && stop_.door) move_.objects.front().state.set(ObjectFlag::ethereal);
      if (tick == kTurnBack) course = wobble(0.1F) - course;
      const bool may_jump = tick > kDoorOpens;
      run(player, course, may_jump);
      run(remote, course + wobble(1), may_jump);
      trail(player, course);
      shoot(player, tick % kBetweenShots == 0);
    }
  }

 private:
  Vec wobble(float size) { return Vec{rng_.uniform(-1, 1), rng_.uniform(-1, 1), 0} * size; }

  /// Returns whether there was an answer, which is then in `out_`.
  bool ask(Traveller& mover, const Op& op, const void* in) {
    try {
      resolve_(class_of(mover.mover), op, in, out_);
    } catch (const Refusal&) {
      return false;  // As at the edge of the map. The other side was held to refuse it too.
    }
    mover.follow(out_, rules_);
    return true;
  }

  bool move(Traveller& mover, Vec offset) {
    mover.plan_move(mover.position.origin + offset, move_);
    return ask(mover, transition_, &move_);
  }

  Traveller arrive(MoverClass kind) {
    Traveller mover = typical_traveller(kind);
    mover.position = stop_.position;
    PlacementIn in{.objects = move_.objects};
    mover.plan_placement(stop_.position, true, in);
    if (ask(mover, op_named("placement"), &in) && out_.result) ++events_.teleports;
    return mover;
  }

  void run(Traveller& mover, Vec course, bool may_jump) {
    float& rise = mover.body.velocity.z;
    if (!mover.is_grounded()) {
      rise += kGravity * kTick;
    } else if (may_jump && rng_.one_in(40)) {
      rise = kJumpSpeed;
      ++events_.jumps;
    } else {
      rise = 0;
    }
    const CellId before = mover.position.cell;
    if (!move(mover, ((course * kRunSpeed) + mover.body.velocity) * kTick)) return;
    if (out_.stop_velocity) rise = 0;
    events_.thresholds += is_indoor(before) != is_indoor(mover.position.cell) ? 1 : 0;
    events_.seams += landblock_of(before) != landblock_of(mover.position.cell) ? 1 : 0;
    if (!out_.contact.collide_object.empty()) {
      ++(out_.contact.last_collided_object ? events_.door_blocks : events_.door_passes);
    }
  }

  /// A mover that starts afresh at the player's eyes.
  static void start_at_eye(Traveller& mover, const Traveller& player) {
    mover.position = player.position;
    mover.position.origin += kEye;
    mover.body = {};
  }

  void trail(const Traveller& player, Vec course) {
    start_at_eye(camera_, player);
    const Vec boom = (rng_.in_cube(0.6F) - course) * kCameraBoom;
    if (move(camera_, boom) && out_.contact.collision_normal_valid) ++events_.camera_hits;
  }

  void shoot(const Traveller& player, bool anew) {
    if (anew) {
      start_at_eye(arrow_, player);
      arrow_.body.velocity = rng_.direction() * kShotSpeed;
    }
    Vec& velocity = arrow_.body.velocity;
    if (is_exactly_zero(velocity)) return;
    velocity.z += kGravity * kTick;
    if (!move(arrow_, velocity * kTick) || !out_.contact.collision_normal_valid) return;
    velocity = {};
    ++events_.projectile_hits;
  }

  const Stop& stop_;
  Rng rng_;
  Rules rules_;
  const Resolve& resolve_;
  PlayEvents& events_;

  const Op& transition_ = op_named("transition");
  Traveller camera_ = typical_traveller(MoverClass::camera);
  Traveller arrow_ = typical_traveller(MoverClass::projectile);
  TransitionIn move_;
  MoveOut out_;
};

}  // namespace

void visit(const Stop& stop, Rng rng, Rules rules, const Resolve& resolve, PlayEvents& events) {
  Visit(stop, rng, rules, resolve, events).play();
}

}  // namespace samestep
