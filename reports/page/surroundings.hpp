/// The geometry of a picture. For reports/page/ only.
#pragma once

#include "reports/page/picture.hpp"

namespace samestep {
class Scene;
struct ObjectSpec;
struct TreeId;
}  // namespace samestep

namespace samestep::reports {

/// Whether a picture may hold it.
[[nodiscard]] bool is_drawable(Vec point);
[[nodiscard]] bool is_drawable(const Sphere& sphere);

/// Adds the polygons of one tree, in its own space.
void add_tree(Picture& picture, const world::Source& source, const TreeId& tree);

/// Adds what is solid near `picture.focus`, in the coordinates of the landblock of `home`: the land, rooms, buildings,
/// statics and `objects`.
void add_surroundings(Picture& picture, const world::Source& source, Scene& scene, CellId home,
                      const std::vector<ObjectSpec>& objects);

/// The polygon `id` of `owner`, or null. Of a shape that stands in several places, the one that is nearest to `point`.
[[nodiscard]] Picture::Face* find_face(Picture& picture, const std::string& owner, PolygonId id, Vec point);

/// Keeps the named faces and those nearest to the focus.
void keep_nearest_faces(Picture& picture);

}  // namespace samestep::reports
