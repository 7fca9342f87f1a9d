/// Walking, velocity, gravity and friction over one quantum, with nothing in the way.

#include "core/bodies/motion.hpp"
#include "core/math/angles.hpp"
#include "core/math/libm.hpp"

namespace samestep {
namespace {

/// A body this slow stops, even in the air.
constexpr float kSmallSpeed = 0.25F;

/// Quirk: ACE's bound is the cosine of 0.1745 degrees, where "steeper than 0.1745 radians" was meant.
bool sled_glides_on(Vec ground, Rules rules) {
  constexpr float kCosineOfTenDegrees = 0.98480775F;
  if (rules.has(Rule::sleds_glide_on_flats)) return ground.z > kCosineOfTenDegrees;
  if (rules.has(Rule::sleds_glide_on_slopes)) return ground.z < kCosineOfTenDegrees;
  return ground.z > 0.99999536F;
}

float friction_of(const Body& body, float speed_sq, Rules rules) {
  constexpr float kSledStopsBelow = 1.25F;
  constexpr float kSledGlidesFrom = 2.5F;
  constexpr float kGlidingFriction = 0.2F;
  if (!body.has(ObjectFlag::sledding)) return body.friction;
  if (speed_sq < kSledStopsBelow * kSledStopsBelow) return 1;
  const bool glides = speed_sq >= kSledGlidesFrom * kSledGlidesFrom && sled_glides_on(body.contact_plane.normal, rules);
  return glides ? kGlidingFriction : body.friction;
}

void calc_friction(Body& body, float quantum, float speed_sq, Rules rules) {
  if (!body.has(TransientFlag::on_walkable)) return;
  const Vec ground = body.contact_plane.normal;
  const float rising = dot(body.velocity, ground);
  if (rising >= kSmallSpeed) return;  // It is taking off.
  const float kept = narrow(libm::pow(widen(1 - friction_of(body, speed_sq, rules)), widen(quantum)));
  body.velocity = (body.velocity - (ground * rising)) * kept;
}

Frame integrate(Body& body, Frame frame, float quantum, Rules rules) {
  float speed_sq = length_sq(body.velocity);
  if (speed_sq <= 0) {
    // So a body that is let go from rest does not move in its first quantum.
    come_to_rest(body);
  } else {
    if (speed_sq > kMaxSpeed * kMaxSpeed) {
      body.velocity = normalize(body.velocity) * kMaxSpeed;
      speed_sq = kMaxSpeed * kMaxSpeed;
    }
    calc_friction(body, quantum, speed_sq, rules);
    if (speed_sq - (kSmallSpeed * kSmallSpeed) < kEpsilon) body.velocity = {};
    frame.origin += (((body.acceleration * 0.5F) * quantum) * quantum) + (body.velocity * quantum);
  }
  body.velocity += body.acceleration * quantum;
  return {frame.origin, grotate(frame.orientation, body.omega * quantum)};
}

}  // namespace

Frame walk_of(const Body& body, float quantum) {
  const float stride = body.has(TransientFlag::on_walkable) ? body.object->scale : 0;
  return {(Vec{} + (body.walk_velocity * quantum)) * stride, rotate_local({}, body.walk_omega * quantum)};
}

Frame propose_frame(Body& body, const Frame& walk, float quantum, Rules rules) {
  const Frame here = body.object->position.frame();
  if (body.has(ObjectFlag::hidden)) return combine(here, {});
  return integrate(body, combine(here, walk), quantum, rules);
}

}  // namespace samestep
