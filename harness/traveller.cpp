#include "harness/traveller.hpp"

#include "core/bodies/motion.hpp"

namespace samestep {

void Traveller::plan_move(Vec target, TransitionIn& in) const {
  reset(in.contact);
  in.mover = mover;
  in.mover.state.bits |= seed_contact(in.contact, body).bits;
  in.spheres = spheres;
  in.scale = 1;
  in.begin_pos = position;
  in.end_pos = {position.cell, target, position.orientation};
}

void Traveller::plan_placement(const Position& place, bool slide, PlacementIn& in) const {
  in.mover = mover;
  in.spheres = spheres;
  in.scale = 1;
  in.position = place;
  in.slide = slide;
}

void Traveller::follow(const MoveOut& out, Rules rules) {
  if (!out.result || !out.cur_cell || !out.cur_pos) return;
  position = *out.cur_pos;
  keep_contact(body, out.contact);
  body.transient_state.set(TransientFlag::on_walkable, is_on_walkable(out.contact, rules));
}

Traveller typical_traveller(MoverClass kind) {
  using enum MoverFlag;
  switch (kind) {
    case MoverClass::player:
      return {{ObjectId{0x50000001}, kDefaultObjectState, flags(is_player, edge_slide), 0.6F, 1.5F},
              {{{0, 0, 0.475F}, 0.48F}, {{0, 0, 1.35F}, 0.48F}}};
    case MoverClass::remote:
      return {{ObjectId{0x70000001}, kDefaultObjectState, flags(edge_slide), 0.44F, 0.9F}, {{{0, 0, 0.4F}, 0.4F}}};
    case MoverClass::projectile:
      return {{ObjectId{0x70000002}, flags(ObjectFlag::missile, ObjectFlag::inelastic), flags(path_clipped)},
              {{{}, 0.1F}}};
    case MoverClass::camera: break;
  }
  return {{ObjectId{0x70000003}, {}, flags(is_viewer, path_clipped, free_rotate, perfect_clip)}, {{{}, 0.3F}}};
}

}  // namespace samestep
