#include "world/dumps/dump_files.hpp"

#include <algorithm>
#include <set>

#include "core/collide/polygon.hpp"
#include "core/record_limits.hpp"
#include "platform/error.hpp"
#include "platform/files.hpp"
#include "world/dumps/dumps.hpp"
#include "world/format.hpp"
#include "world/meshes.hpp"
#include "world/same_float.hpp"
#include "world/validate.hpp"

namespace samestep::world {
namespace {

namespace fs = std::filesystem;

constexpr float kMatrixTolerance = 1e-4F;

/// The rotation with these axes. It divides by the largest component, since w is 0 for a half turn.
Quat quat_from_axes(const Axes& m) {
  // Row i is the quaternion times four times its component i.
  const std::array<Quat, 4> rows{{{1 + m.x.x + m.y.y + m.z.z, m.y.z - m.z.y, m.z.x - m.x.z, m.x.y - m.y.x},
                                  {m.y.z - m.z.y, 1 + m.x.x - m.y.y - m.z.z, m.x.y + m.y.x, m.z.x + m.x.z},
                                  {m.z.x - m.x.z, m.x.y + m.y.x, 1 - m.x.x + m.y.y - m.z.z, m.y.z + m.z.y},
                                  {m.x.y - m.y.x, m.z.x + m.x.z, m.y.z + m.z.y, 1 - m.x.x - m.y.y + m.z.z}}};
  const std::array diagonal{rows[0].w, rows[1].x, rows[2].y, rows[3].z};
  const auto largest = std::max_element(diagonal.begin(), diagonal.end());
  return rows[static_cast<std::size_t>(largest - diagonal.begin())] / (2 * std::sqrt(*largest));
}

/// Reads one dump, and keeps every number that it uses, so that two dumps of one thing can be compared.
class DumpReader {
 public:
  explicit DumpReader(std::string name) : name_(std::move(name)) {}

  [[nodiscard]] const std::vector<std::uint32_t>& content() const { return content_; }
  [[nodiscard]] const std::vector<std::string>& notes() const { return notes_; }

  Shape shape(Json root) {
    const ModelId id{word(root["GfxObjId"])};
    if (!is_shape(id)) root["GfxObjId"].fail(to_hex(id) + " is not a shape's id, which starts with 0x01");
    const Sphere sphere{vec(root["BoundingSphereOrigin"]), real(root["BoundingSphereRadius"])};
    std::vector<Polygon> faces = polygons(root["ResolvedPolygons"]);
    Shape shape = make_shape(id, pool_.vertices(), std::move(faces));
    if (sphere.radius > 0) shape.drawing_sphere = sphere;
    return shape;
  }

  CellDump cell(Json root) {
    CellRecord room{.id = CellId{word(root["CellId"])}, .frame = frame(root["WorldTransform"])};
    if (!is_indoor(room.id) || short_id(room.id) > ShortCellId::last_room || !is_on_map(landblock_of(room.id))) {
      root["CellId"].fail(to_hex(room.id) + " is not a room's id");
    }
    CellStruct geometry;
    geometry.physics_polygons = polygons(root["ResolvedPolygons"]);
    geometry.polygons = polygons(root["PortalPolygons"]);
    geometry.vertices = pool_.vertices();
    room.portals = portals(root["Portals"], geometry.polygons);
    for (const PortalRecord& portal : room.portals) geometry.portals.push_back(portal.polygon);
    room.visible = visible(root["VisibleCellIds"], room.id);
    geometry.physics_tree = build_physics_tree(geometry.vertices, geometry.physics_polygons);
    geometry.cell_tree = cell_tree(root, room, geometry);
    return {std::move(room), std::move(geometry)};
  }

 private:
  void note(const std::string& text) { notes_.push_back(name_ + ": " + text); }

  std::uint32_t word(Json json, std::uint32_t most = 0xFFFFFFFF) {
    return content_.emplace_back(static_cast<std::uint32_t>(json.integer(0, most)));
  }
  std::uint16_t half_word(Json json) { return static_cast<std::uint16_t>(word(json, 0xFFFF)); }

  std::vector<Json> list(Json json) {
    std::vector<Json> items = json.items();
    content_.push_back(static_cast<std::uint32_t>(items.size()));
    return items;
  }

  float real(Json json) {
    using Limits = std::numeric_limits<float>;
    const std::string_view text = json.kind() == JsonKind::string ? json.string() : "";
    const float value = text == "NaN"         ? Limits::quiet_NaN()
                        : text == "Infinity"  ? Limits::infinity()
                        : text == "-Infinity" ? -Limits::infinity()
                                              : json.f32();
    content_.push_back(bits_of(value));
    return value;
  }

  Vec vec(Json json) { return {real(json["X"]), real(json["Y"]), real(json["Z"])}; }

  Frame frame(Json matrix) {
    std::array<Vec, 4> rows;
    bool is_rigid = true;
    for (std::size_t r = 0; r < rows.size(); ++r) {
      const auto entry = [&](int column) { return real(matrix[formatted("M{}{}", r + 1, column)]); };
      rows[r] = {entry(1), entry(2), entry(3)};
      is_rigid &= std::abs(entry(4) - (r == 3 ? 1.0F : 0.0F)) <= kMatrixTolerance;
    }
    const Quat orientation = quat_from_axes({rows[0], rows[1], rows[2]});
    const Axes axes = axes_of(orientation);
    const float error = length(axes.x - rows[0]) + length(axes.y - rows[1]) + length(axes.z - rows[2]);
    is_rigid &= error <= 10 * kMatrixTolerance && quat_is_valid(orientation) && std::isfinite(length(rows[3]));
    if (!is_rigid) matrix.fail("it is not a rotation and a translation");
    return {rows[3], orientation};
  }

  std::vector<Polygon> polygons(Json array) {
    std::vector<Polygon> found;
    std::set<PolygonId> ids;
    std::size_t other_planes = 0;
    std::size_t other_counts = 0;
    for (const Json json : list(array)) {
      const PolygonId id{half_word(json["Id"])};
      if (!ids.insert(id).second) json["Id"].fail(formatted("polygon {} appears twice", raw(id)));
      std::vector<Vec> outline;
      for (const Json vertex : list(json["Vertices"])) outline.push_back(vec(vertex));
      if (outline.size() < 3 || outline.size() > kMaxPolygonVertices) {
        json["Vertices"].fail(formatted("a polygon needs 3 to {} vertices", kMaxPolygonVertices));
      }
      const Plane stored{vec(json["Plane"]["Normal"]), real(json["Plane"]["D"])};
      const Plane made = make_plane(outline);
      const bool is_same = same_float(stored.normal.x, made.normal.x) && same_float(stored.normal.y, made.normal.y) &&
                           same_float(stored.normal.z, made.normal.z) && same_float(stored.d, made.d);
      other_planes += is_same ? 0 : 1;
      other_counts += word(json["NumPoints"]) == outline.size() ? 0 : 1;
      const std::int32_t sides = half_word(json["SidesType"]);
      try {
        found.push_back({id, sides, pool_.add(outline)});
      } catch (const Error& error) {
        json.fail(error.what());
      }
    }
    if (other_planes != 0) {
      note(formatted("the stored plane of {} of its {} is not that of the vertices, and was ignored.", other_planes,
                     array.key()));
    }
    if (other_counts != 0) {
      note(formatted("NumPoints of {} of its {} is not the number of vertices, and was ignored.", other_counts,
                     array.key()));
    }
    return found;
  }

  std::vector<PortalRecord> portals(Json array, const std::vector<Polygon>& drawn) {
    std::vector<PortalRecord> found;
    for (const Json json : list(array)) {
      const PortalRecord portal{half_word(json["Flags"]), PolygonId{half_word(json["PolygonId"])},
                                ShortCellId{half_word(json["OtherCellId"])}};
      if (drawn.empty()) continue;
      if (std::none_of(drawn.begin(), drawn.end(), [&](const Polygon& each) { return each.id == portal.polygon; })) {
        json["PolygonId"].fail(formatted("PortalPolygons has no polygon {}", raw(portal.polygon)));
      }
      if (found.size() == kMaxRoomPortals) array.fail(formatted("a room may have at most {} portals", kMaxRoomPortals));
      found.push_back(portal);
    }
    return found;
  }

  /// In ascending order, since the client writes them from a set.
  std::vector<ShortCellId> visible(Json array, CellId own) {
    std::set<ShortCellId> ids;
    for (const Json json : array.items()) {
      const auto id = static_cast<CellId>(json.integer(0, 0xFFFFFFFF));
      if (id != own && landblock_of(id) == landblock_of(own)) ids.insert(short_id(id));
    }
    for (const ShortCellId id : ids) content_.push_back(raw(id));
    return {ids.begin(), ids.end()};
  }

  Tree cell_tree(Json root, const CellRecord& room, const CellStruct& geometry) {
    if (geometry.polygons.empty()) {
      note("it has no PortalPolygons, so the room has no portals and is bounded by its physics polygons alone.");
    }
    std::vector<Plane> planes;
    for (const Polygon& polygon : geometry.polygons.empty() ? geometry.physics_polygons : geometry.polygons) {
      const Plane plane = make_plane(outline_of(polygon, geometry.vertices));
      const bool faces_out = std::any_of(room.portals.begin(), room.portals.end(), [&](const PortalRecord& portal) {
        return portal.polygon == polygon.id && (portal.flags & PortalRecord::kRoomInFront) == 0;
      });
      planes.push_back(faces_out ? Plane{-plane.normal, -plane.d} : plane);
    }
    const auto is_behind_some = [&](Vec point) {
      constexpr float kSlack = 0.05F;
      return std::any_of(planes.begin(), planes.end(),
                         [&](const Plane& p) { return plane_distance(p, point) < -kSlack; });
    };
    if (std::any_of(geometry.vertices.begin(), geometry.vertices.end(), is_behind_some)) {
      note("the room is not convex, so its cell tree leaves out part of it.");
    }
    try {
      return build_cell_tree(planes);
    } catch (const Error& error) {
      root.fail(error.what());
    }
  }

  std::string name_;
  VertexPool pool_;
  std::vector<std::uint32_t> content_;
  std::vector<std::string> notes_;
};

std::string lower_case_name(const fs::path& file) {
  std::string name = to_utf8(file.filename());
  for (char& c : name) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return name;
}

/// Whether it is "0xA9B40147.json" or "0x01000A2B.gfxobj.json".
bool is_named_as_dump(const fs::path& file) {
  const std::string name = lower_case_name(file);
  constexpr std::size_t kIdLength = 10;
  if (!name.starts_with("0x") || name.find_first_not_of("0123456789abcdef", 2) != kIdLength) return false;
  return name.substr(kIdLength) == ".json" || name.substr(kIdLength) == ".gfxobj.json";
}

std::vector<fs::path> json_files_below(const fs::path& folder) {
  std::vector<fs::path> files;
  try {
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
      if (lower_case_name(entry.path()).ends_with(".json") && entry.is_regular_file()) files.push_back(entry.path());
    }
  } catch (const fs::filesystem_error& error) {
    throw Error(formatted("{}: cannot list it: {}", to_utf8(folder), error.code().message()));
  }
  std::sort(files.begin(), files.end());
  return files;
}

/// None for another kind of file. One that has a dump's name or members must be sound.
std::optional<JsonDocument> read_if_dump(const fs::path& file, bool must_be) {
  std::string text;
  try {
    text = read_text_file(file);
  } catch (const Error&) {
    if (must_be) throw;
    return std::nullopt;
  }
  const auto mentions = [&](std::string_view member) { return text.find(member) != std::string::npos; };
  if (!must_be && !mentions("\"CellId\"") && !mentions("\"GfxObjId\"")) return std::nullopt;
  JsonDocument document(text, to_utf8(file));
  if (is_dump(document.root())) return document;
  if (must_be) throw Error(to_utf8(file) + ": it is not a dump: it has neither CellId nor GfxObjId");
  return std::nullopt;
}

}  // namespace

bool is_dump(Json root) { return root.kind() == JsonKind::object && (root.find("CellId") || root.find("GfxObjId")); }

DumpFiles read_dump_files(const fs::path& file_or_folder) {
  std::error_code ignored;  // Reading it as a file then says what is wrong.
  const bool is_folder = fs::is_directory(file_or_folder, ignored);
  DumpFiles dumps;
  std::map<std::string, std::pair<std::string, std::vector<std::uint32_t>>> seen;
  for (const fs::path& file : is_folder ? json_files_below(file_or_folder) : std::vector{file_or_folder}) {
    const std::optional<JsonDocument> document = read_if_dump(file, !is_folder || is_named_as_dump(file));
    if (!document) continue;
    const std::string name = to_utf8(file);
    DumpReader reader(name);
    std::string subject;
    if (document->root().find("CellId")) {
      const CellDump cell = reader.cell(document->root());
      subject = "cell " + to_hex(dumps.cells.emplace(cell.room.id, cell).first->first);
    } else {
      const Shape shape = reader.shape(document->root());
      subject = "shape " + to_hex(dumps.shapes.emplace(shape.id, shape).first->first);
    }
    const auto [first, is_new] = seen.emplace(subject, std::pair(name, reader.content()));
    if (first->second.second != reader.content()) {
      throw Error(formatted("{}: {} differs from its other dump, {}", name, subject, first->second.first));
    }
    if (is_new) dumps.notes.insert(dumps.notes.end(), reader.notes().begin(), reader.notes().end());
  }
  if (seen.empty())
    throw Error(to_utf8(file_or_folder) +
                ": it holds no cell dump and no object dump, and client_portal.dat and client_cell_1.dat are not "
                "directly in it");
  return dumps;
}

}  // namespace samestep::world
