/// Opening, making, exporting and baking worlds.
#include <pybind11/stl.h>

#include <algorithm>

#include "flat/bake/package_writer.hpp"
#include "platform/files.hpp"
#include "python/native/native.hpp"
#include "world/export.hpp"
#include "world/open.hpp"
#include "world/selection.hpp"
#include "world/tree_builder.hpp"
#include "world/world_file.hpp"

namespace samestep::python {
namespace {

using Point = std::array<float, 3>;

/// One flat landblock with the mesh as its only static, and the town's player to walk on it.
OpenWorld world_of_mesh(const std::vector<Point>& points, const std::vector<std::vector<std::uint16_t>>& faces,
                        const Point& origin) {
  constexpr LandblockId kLandblock{0x0101};
  constexpr ModelId kMesh{0x01000001};
  constexpr ModelId kPlayersPart{0x01000002};
  constexpr ModelId kPlayer{0x02000001};
  const auto vec = [](const Point& point) { return Vec{point[0], point[1], point[2]}; };
  std::vector<Vec> vertices(points.size());
  std::transform(points.begin(), points.end(), vertices.begin(), vec);
  std::vector<world::Polygon> polygons(faces.size());
  for (std::size_t i = 0; i < faces.size(); ++i) polygons[i] = {.id = static_cast<PolygonId>(i), .vertices = faces[i]};

  world::World made{.land_heights = world::town()->land_heights(), .provenance = {.built_trees = true}};
  made.shapes = {world::make_shape(kMesh, std::move(vertices), std::move(polygons)),
                 world::make_shape(kPlayersPart, {}, {})};
  made.setups.emplace_back(*world::town()->setup(kPlayer)).parts = {kPlayersPart};
  made.landblocks.push_back({.id = kLandblock, .statics = {{kMesh, {.origin = vec(origin)}}}});
  return OpenWorld(world::source_of(std::move(made), {.name = "mesh"}));
}

void bake_to(const OpenWorld& open, const std::string& path, std::size_t threads, Job& job) {
  job.phase = "baking";
  const auto keep_going = [&](std::size_t done, std::size_t total) {
    job.fraction = static_cast<double>(done) / static_cast<double>(total);
    return !job.stop;
  };
  bake::write_package(open.shared_source(), path_from_utf8(path), {threads, keep_going});
}

}  // namespace

void bind_worlds(py::module_& module) {
  const auto from_json = [](const std::string& text, const std::string& name) {
    return OpenWorld(world::source_of(world::read_world(JsonDocument(text, name).root()), {.name = name}));
  };
  const auto to_json = [](const OpenWorld& open, const world::LandblockFilter& only) {
    JsonWriter out;
    world::write_world(out, world::read_whole(open.source(), only));
    return out.take();
  };
  const auto export_to = [](const OpenWorld& open, const std::string& path, const world::LandblockFilter& only) {
    return world::export_world(open.source(), path_from_utf8(path), only);
  };
  const auto sites = [](const OpenWorld& open) {
    py::list all;
    if (open.source().whole() == nullptr) return all;
    const auto point = [](Vec v) { return Point{v.x, v.y, v.z}; };
    for (const world::Site& site : open.source().whole()->sites) {
      all.append(py::make_tuple(site.name, site.cell, point(site.origin), point(site.toward)));
    }
    return all;
  };
  py::class_<OpenWorld>(module, "World")
      .def_static("open", &open_world, WithoutGil())
      .def_static("from_json", from_json, WithoutGil())
      .def_static("from_mesh", &world_of_mesh, WithoutGil())
      .def("name", [](const OpenWorld& open) { return py::bytes(open.source().info().name); })
      .def("notes", [](const OpenWorld& open) { return open.source().info().notes; })
      .def("landblocks", [](const OpenWorld& open) { return open.source().landblock_ids(); })
      .def("rooms", [](const OpenWorld& open, LandblockId landblock) { return open.source().cell_ids(landblock); })
      .def("shapes", [](const OpenWorld& open) { return open.source().shape_ids(); })
      .def("setups", [](const OpenWorld& open) { return open.source().setup_ids(); })
      .def("sites", sites)
      .def("to_json", to_json, WithoutGil())
      .def("is_package", &OpenWorld::is_package_alone)
      .def("bake", &bake_to, WithoutGil())
      .def("export", export_to, WithoutGil());
}

}  // namespace samestep::python
