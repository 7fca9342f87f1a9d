#include "flat/room.hpp"

#include <algorithm>

#include "flat/kernels/boxes.hpp"
#include "platform/error.hpp"

namespace samestep::flat {
namespace {

bool room_is_in_front(const Portal& portal) { return (portal.flags & PortalRecord::kRoomInFront) != 0; }

template <class T, class Test>
bool any(std::span<const T> things, Test test) {
  for (const T& thing : things) {  // `std::any_of` is unrolled four times, for lists of one or two.
    if (test(thing)) return true;
  }
  return false;
}

/// Whether a part's bounding sphere, at its natural size, is wholly on one side of a plane of `room`.
bool bound_is_beyond(const FlatRoom& room, const Plane& plane, const Part& part, bool in_front) {
  const Sphere& bound = part.shape->bound;
  const Lanes center = point_in_block(room.id, part.position, lanes_of(bound));
  const float height = plane_distance(plane, vec_of(room.space().point(center)));
  return (in_front ? height : -height) > bound.radius + kEpsilon;
}

bool box_is_beyond(const Plane& plane, const Box& box, bool in_front, Rules rules) {
  return plane_box_side(plane, box, rules) == (in_front ? BoxSide::positive : BoxSide::negative);
}

Box local_box(const FlatRoom& room, const Part& part, Rules rules) {
  return box_around(room.space().points(corners_in_block(room.id, part)), rules);
}

}  // namespace

FlatRoom::FlatRoom(const CellAsset& cell, std::shared_ptr<const void> owner,
                   std::shared_ptr<const RoomGeometry> geometry)
    : space_(position_in(cell.head.id, cell.head.frame)),
      portals_(cell.portals),
      owner_(std::move(owner)),
      geometry_(std::move(geometry)) {
  id = cell.head.id;
  position = position_in(id, cell.head.frame);
  seen_outside = (cell.head.flags & CellRecord::kSeenOutside) != 0;
  cell_tree = &geometry_->volume;
  physics_tree = &geometry_->walls;
}

bool FlatRoom::contains(Vec point, Rules rules) const {
  return geometry_->volume.contains(space_.point(lanes_of(point)), rules);
}

bool FlatRoom::is_touched_by(const Sphere& sphere, Rules rules) const {
  return geometry_->volume.is_touched_by(space_.point(lanes_of(sphere)), sphere.radius, rules);
}

Plane FlatRoom::guard_of(std::size_t portal) const {
  if (portal >= portals_.size()) return {{}, -kInfinity};
  const auto [normal, d] = portals_[portal].plane;
  const std::optional<Plane> outward =
      space_.outer_plane(room_is_in_front(portals_[portal]) ? Plane{-normal, -d} : Plane{normal, d});
  const FlatRoom* next = behind(portals_[portal]);
  if (!outward || next == nullptr) return outward.value_or(Plane{});
  const auto wall = next->geometry_->volume.plane_facing(vec_of(next->space_.direction(lanes_of(outward->normal))));
  return wall ? next->space_.outer_plane(*wall).value_or(Plane{}) : Plane{};
}

void FlatRoom::finish_loading() { guards_ = FourPlanes::of(guard_of(0), guard_of(1), guard_of(2), guard_of(3)); }

/// A bit for each guard.
unsigned FlatRoom::guards_passed(std::span<const Sphere> spheres) const {
  constexpr float kMargin = CellTree::kSphereMargin + 0.02F;
  if (spheres.empty() || spheres.size() > 2) return ~0U;
  const Lanes a = lanes_of(spheres.front()), b = lanes_of(spheres.back());
  if (!are_tame(a, b)) return ~0U;
  const auto top_of = [&](Lanes sphere) {
    return guards_.heights(FourVecs::all(sphere)) + xsimd::abs(spread<3>(sphere));
  };
  return bits_where(xsimd::max(top_of(a), top_of(b)) > Lanes(-kMargin));
}

bool FlatRoom::keeps(std::span<const Sphere> spheres, Rules rules) const {
  if (portals_.size() > Lanes::size || guards_passed(spheres) != 0) return false;
  return geometry_->volume.contains(space_.point(lanes_of(spheres.front())), rules);
}

/// Returns whether the portal is an exit that the spheres reach.
bool FlatRoom::expand_through(const Portal& portal, std::span<const Sphere> spheres, CellList& list,
                              Rules rules) const {
  if (const FlatRoom* next = behind(portal)) {
    if (list.has(next->id)) return false;  // Adding it again would do nothing.
    if (any(spheres, [&](const Sphere& sphere) { return next->is_touched_by(sphere, rules); })) {
      list.add(next->id, next);
    }
    return false;
  }
  const bool is_exit = portal.other_cell == ShortCellId::outdoors;
  const bool is_reached = any(spheres, [&](const Sphere& sphere) {
    const float height = plane_distance(portal.plane, vec_of(space_.point(lanes_of(sphere))));
    const float inward = room_is_in_front(portal) ? height : -height;
    return (is_exit ? std::abs(height) : inward) < sphere.radius + kEpsilon;
  });
  if (is_reached && !is_exit) list.add_placeholder(portal.other_cell);
  return is_reached && is_exit;
}

bool FlatRoom::expand_by_spheres(std::span<const Sphere> spheres, CellList& list, Rules rules) const {
  bool exits = false;
  unsigned passed = guards_passed(spheres);
  if (passed == 0 && portals_.size() <= Lanes::size) return false;
  for (const Portal& portal : portals_) {
    if ((passed & 1U) != 0 && expand_through(portal, spheres, list, rules)) exits = true;
    passed = (passed >> 1U) | (1U << (Lanes::size - 1));  // Further portals have no guard.
  }
  return exits;
}

bool FlatRoom::expand_by_parts(std::span<const Part> parts, CellList& list, Rules rules) const {
  bool exits = false;
  for (const Portal& portal : portals_) {
    const FlatRoom* next = behind(portal);
    if (next != nullptr && list.has(next->id)) continue;
    const bool is_passed = any(parts, [&](const Part& part) {
      if (bound_is_beyond(*this, portal.plane, part, room_is_in_front(portal))) return false;
      if (box_is_beyond(portal.plane, local_box(*this, part, rules), room_is_in_front(portal), rules)) return false;
      return next == nullptr || next->cell_tree->box_in_cell_tree(local_box(*next, part, rules));
    });
    if (!is_passed) continue;
    if (next != nullptr) {
      list.add(next->id, next);
    } else if (portal.other_cell == ShortCellId::outdoors) {
      exits = true;
    } else {
      list.add_placeholder(portal.other_cell);
    }
  }
  return exits;
}

bool FlatRoom::admits_parts(std::size_t portal, std::span<const Part> parts, Rules rules) const {
  if (portal >= std::min(portals_.size(), geometry_->portal_planes.size())) {
    throw Error("cell " + to_hex(id) + ": a building leads to its portal " + std::to_string(portal) +
                ", which does not exist");
  }
  const Plane& plane = geometry_->portal_planes[portal];
  const bool inside = room_is_in_front(portals_[portal]);
  // Quirk: ACE turns away a box that is wholly inside, not one that is wholly outside.
  const bool turned_away = rules.has(Rule::doorway_admits_parts) ? !inside : inside;
  return any(parts, [&](const Part& part) {
    if (bound_is_beyond(*this, plane, part, !inside)) return false;
    const Box box = local_box(*this, part, rules);
    return !box_is_beyond(plane, box, turned_away, rules) && geometry_->volume.box_in_cell_tree(box);
  });
}

}  // namespace samestep::flat
