#include "oracle/room.hpp"

#include <algorithm>

#include "platform/error.hpp"
#include "world/format.hpp"

namespace samestep::oracle {
namespace {

/// Whether the room is on the negative side of the portal's plane.
bool faces_out(const PortalRecord& portal) { return (portal.flags & PortalRecord::kRoomInFront) == 0; }

bool is_exit(const PortalRecord& portal) { return portal.other_cell == ShortCellId::outdoors; }
BoxSide room_side(const PortalRecord& portal) { return faces_out(portal) ? BoxSide::negative : BoxSide::positive; }
BoxSide outer_side(const PortalRecord& portal) { return faces_out(portal) ? BoxSide::positive : BoxSide::negative; }

Box box_in(const Room& room, const Part& part, Rules rules) {
  return box_to_local(room.position, part.position, part.shape->box, rules);
}

/// Whether a part's bounding sphere is wholly on one side of a plane of the room. The part's scale is not applied.
bool bound_is_on(BoxSide side, const Room& room, const Plane& plane, const Part& part) {
  const float reach = part.shape->bound.radius + kEpsilon;
  const float height = plane_distance(plane, point_to_local(room.position, part.position, part.shape->bound.center));
  return side == BoxSide::positive ? height > reach : height < -reach;
}

}  // namespace

GraphRoom::GraphRoom(const CellRecord& record, std::shared_ptr<const CellStructGraph> geometry)
    : geometry_(std::move(geometry)), portals_(record.portals) {
  id = record.id;
  position = position_in(record.id, record.frame);
  seen_outside = (record.flags & CellRecord::kSeenOutside) != 0;
  cell_tree = &geometry_->volume;
  physics_tree = &geometry_->physics;
  for (std::size_t i = 0; i < portals_.size(); ++i) {
    if (geometry_->drawn.contains(portals_[i].polygon)) continue;
    throw Error(formatted("portal {} names polygon {}, which its struct lacks", i, raw(portals_[i].polygon)));
  }
}

const Room* GraphRoom::neighbour_of(const PortalRecord& portal) const {
  for (const Room* room : visible) {
    if (short_id(room->id) == portal.other_cell) return room;
  }
  return nullptr;
}

bool GraphRoom::expand_by_spheres(std::span<const Sphere> spheres, CellList& list, Rules rules) const {
  bool reaches_outdoors = false;
  for (const PortalRecord& portal : portals_) {
    const Plane& plane = geometry_->drawn.at(portal.polygon).plane;
    const Room* neighbour = neighbour_of(portal);
    for (const Sphere& sphere : spheres) {
      const float reach = sphere.radius + kEpsilon;
      const float height = plane_distance(plane, global_to_local(position.frame(), sphere.center));
      if (is_exit(portal)) {
        if (height > -reach && height < reach) reaches_outdoors = true;
      } else if (neighbour != nullptr) {
        if (neighbour->is_touched_by(sphere, rules)) list.add(neighbour->id, neighbour);
      } else if (faces_out(portal) ? height > -reach : height < reach) {
        list.add_placeholder(portal.other_cell);
      }
    }
  }
  return reaches_outdoors;
}

bool GraphRoom::expand_by_parts(std::span<const Part> parts, CellList& list, Rules rules) const {
  bool reaches_outdoors = false;
  for (const PortalRecord& portal : portals_) {
    const Plane& plane = geometry_->drawn.at(portal.polygon).plane;
    const Room* neighbour = neighbour_of(portal);
    for (const Part& part : parts) {
      if (bound_is_on(room_side(portal), *this, plane, part)) continue;
      if (plane_box_side(plane, box_in(*this, part, rules), rules) == room_side(portal)) continue;
      if (is_exit(portal)) {
        reaches_outdoors = true;
      } else if (neighbour == nullptr) {
        list.add_placeholder(portal.other_cell);
      } else if (neighbour->cell_tree->box_in_cell_tree(box_in(*neighbour, part, rules))) {
        list.add(neighbour->id, neighbour);
      } else {
        continue;
      }
      break;
    }
  }
  return reaches_outdoors;
}

bool GraphRoom::admits_parts(std::size_t portal, std::span<const Part> parts, Rules rules) const {
  if (portal >= portals_.size() || portal >= geometry_->portals.size()) {
    throw Error(formatted("cell {}: a building leads to its portal {}, which does not exist", to_hex(id), portal));
  }
  const PortalRecord& doorway = portals_[portal];
  const Plane& plane = geometry_->drawn.at(geometry_->portals[portal]).plane;
  // Quirk: ACE skips a part that is wholly on the room's side of the doorway, where the outer side was meant.
  const BoxSide skipped = rules.has(Rule::doorway_admits_parts) ? outer_side(doorway) : room_side(doorway);
  return std::any_of(parts.begin(), parts.end(), [&](const Part& part) {
    if (bound_is_on(outer_side(doorway), *this, plane, part)) return false;
    const Box box = box_in(*this, part, rules);
    return plane_box_side(plane, box, rules) != skipped && cell_tree->box_in_cell_tree(box);
  });
}

}  // namespace samestep::oracle
