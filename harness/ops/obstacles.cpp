#include "harness/ops/obstacles.hpp"

#include "core/collide/obstacles.hpp"
#include "core/collide/responses.hpp"
#include "harness/ops/polygons.hpp"
#include "harness/ops/table.hpp"
#include "platform/error.hpp"

namespace samestep {

void add_obstacle_ops(OpTable& table) {
  table.begin(Layer::obstacles, Reads::nothing);
  table.value<SpheresIn>("spheres_overlap", "Whether two spheres overlap.",
                         [](const auto& in) { return spheres_overlap(in.a, in.b); });
  table.function<CollisionTimeIn>("sphere_collision_time", "When a moving sphere meets another.",
                                  [](const auto& in, Engine& engine) {
                                    return TimeOut{sphere_collision_time(in.move, in.from, in.s, engine.rules())};
                                  });
  table.state_op<SlideSphereIn, SlideSphereOut>(
      "slide_sphere", "Slides the mover along a surface.", [](Transition& t, const auto& in, auto& out) {
        if (in.sphere_num < 0 || in.sphere_num >= t.path.num_sphere)
          throw Refusal("sphere_num must be below path.num_sphere");
        out.normal = in.normal;
        return slide_sphere(t, static_cast<std::size_t>(in.sphere_num), out.normal);
      });
  table.state_op<SphereObstacleIn>("collide_with_sphere", "Tests the mover against a sphere, and responds.",
                                   [](Transition& t, const auto& in, auto& /*out*/) {
                                     return collide_with_sphere(t, in.sphere, in.position, in.scale, in.is_creature);
                                   });
  table.state_op<CylinderObstacleIn>("collide_with_cylinder", "Tests the mover against a cylinder, and responds.",
                                     [](Transition& t, const auto& in, auto& /*out*/) {
                                       return collide_with_cylinder(t, in.cylinder, in.position, in.scale);
                                     });
}

}  // namespace samestep
