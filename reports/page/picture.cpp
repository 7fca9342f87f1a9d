#include "reports/page/picture.hpp"

#include <algorithm>
#include <charconv>

#include "core/scene/scene.hpp"
#include "harness/ops/bodies.hpp"
#include "harness/ops/core_types.hpp"
#include "platform/error.hpp"
#include "reports/page/surroundings.hpp"

namespace samestep::reports {
namespace {

/// A value, or a field of one. Ops are told apart by the fields that they have, so a new one needs no entry here.
struct Place {
  const Type* type = nullptr;
  const void* value = nullptr;

  explicit Place(const Value& whole) : type(&whole.type()), value(whole.get()) {}
  Place() = default;
  Place(const Type* its_type, const void* its_value) : type(its_type), value(its_value) {}

  /// Empty if there is no such field, or it is an optional without a value.
  [[nodiscard]] Place operator[](std::string_view name) const {
    const Field* field = type != nullptr ? type->field(name) : nullptr;
    if (field == nullptr) return {};
    const void* member = field->in(value);
    if (field->type->kind != Kind::optional) return {field->type, member};
    return field->type->count(member) == 0 ? Place{} : Place{field->type->element, field->type->at(member, 0)};
  }

  /// Null unless it is a `T`.
  template <class T>
  [[nodiscard]] const T* as() const {
    return type == &type_of<T>() ? static_cast<const T*>(value) : nullptr;
  }

  /// The elements of a list of `T`, or the one `T`.
  template <class T>
  [[nodiscard]] std::vector<T> all() const {
    if (const T* one = as<T>()) return {*one};
    if (type == nullptr || type->element != &type_of<T>() || type->count(value) == 0) return {};
    const auto* first = static_cast<const T*>(type->at(value, 0));
    return {first, first + type->count(value)};
  }
};

template <class T>
T value_or(Place place, T otherwise) {
  return place.as<T>() != nullptr ? *place.as<T>() : otherwise;
}

std::vector<Sphere> in_use(const PerSphere<Sphere>& spheres, const Path& path) {
  return {spheres.begin(), spheres.begin() + std::clamp(path.num_sphere, 0, 2)};
}

std::vector<Sphere> shifted(std::vector<Sphere> spheres, Vec offset) {
  for (Sphere& sphere : spheres) sphere.center += offset;
  return spheres;
}

std::optional<Position> position_of_body(Place body) {
  if (!value_or(body["in_world"], false)) return std::nullopt;
  return Position{*body["cell"].as<CellId>(), *body["origin"].as<Vec>(), *body["orientation"].as<Quat>()};
}

std::optional<PolygonId> polygon_in(const TraceLine& line) {
  constexpr std::string_view kLead = "polygon ";
  if (!line.detail.starts_with(kLead)) return std::nullopt;
  std::uint16_t id = 0;
  const auto read = std::from_chars(line.detail.data() + kLead.size(), line.detail.data() + line.detail.size(), id);
  return read.ec == std::errc() ? std::optional(PolygonId{id}) : std::nullopt;
}

/// One side of the pair.
struct Side {
  Place out;  ///< Empty without an output.
  const Trace& trace;
  Picture::Course& course;
  bool Picture::Face::* names;
};

class Painter {
 public:
  Painter(const AnsweredCase& answered, const OpenWorld& world, const Traces& traces, Rules rules)
      : answered_(answered), world_(world), traces_(traces), rules_(rules), in_(answered.input) {}

  std::optional<Picture> paint() {
    const bool is_local = answered_.op->layer == Layer::polygons || answered_.op->layer == Layer::trees;
    is_local ? add_local_case() : add_placed_case();
    if (!find_focus()) return std::nullopt;
    if (is_local) {
      add_local_geometry();
    } else if (answered_.op->reads != Reads::nothing && home_) {
      add_surroundings(picture_, world_.source(), scene(), *home_, in_["objects"].all<ObjectSpec>());
    }
    for (const Side& side : sides()) name_faces(side);
    keep_nearest_faces(picture_);
    return std::move(picture_);
  }

 private:
  std::array<Side, 2> sides() {
    const auto out = [](const Reply& reply) { return reply.has_output() ? Place(reply.output) : Place{}; };
    return {{{out(answered_.reference), traces_.reference, picture_.reference, &Picture::Face::named_by_reference},
             {out(answered_.candidate), traces_.candidate, picture_.candidate, &Picture::Face::named_by_candidate}}};
  }

  Scene& scene() {
    if (!scene_) scene_.emplace(world_.graph(rules_), rules_);
    return *scene_;
  }

  [[nodiscard]] TreeId tree() const {
    return {value_or(in_["tree"]["shape"], ModelId{}), value_or(in_["tree"]["cell"], value_or(in_["cell"], CellId{}))};
  }

  [[nodiscard]] std::string tree_name() const {
    return tree().shape != ModelId{} ? to_hex(tree().shape) : to_hex(tree().cell);
  }

  void add_local_geometry() {
    if (answered_.op->layer == Layer::polygons) {
      picture_.space = "the polygon's own space";
      picture_.faces.push_back({in_["vertices"].all<Vec>()});
    } else {
      picture_.space = "the tree of " + tree_name();
      add_tree(picture_, world_.source(), tree());
    }
  }

  /// The spheres and points that an input or an output holds as they are.
  static std::vector<Sphere> spheres_in(Place record) {
    std::vector<Sphere> spheres;
    for (const char* name : {"sphere", "companion", "spheres", "a", "b"}) {
      for (const Sphere& sphere : record[name].all<Sphere>()) spheres.push_back(sphere);
    }
    for (const char* name : {"point", "start"}) {
      if (const Vec* point = record[name].as<Vec>()) spheres.push_back({*point, value_or(record["radius"], 0.0F)});
    }
    return spheres;
  }

  void add_local_case() {
    if (const Path* path = in_["path"].as<Path>()) return add_state(*path, true);
    picture_.spheres = spheres_in(in_);
    if (const Vec* min = in_["box"]["min"].as<Vec>()) {
      for (const Vec corner : corners_of({*min, *in_["box"]["max"].as<Vec>()})) picture_.spheres.push_back({corner});
    }
    if (picture_.spheres.empty()) return;
    const Vec at = picture_.spheres.front().center;
    if (const Vec* movement = in_["movement"].as<Vec>()) {
      const bool is_at_start = answered_.op->name.starts_with("time_");
      picture_.asked = is_at_start ? std::vector{at, at + *movement} : std::vector{at - *movement, at};
    }
    if (const Vec* direction = in_["dir"].as<Vec>()) picture_.asked = {at, at + *direction};
    for (const Side& side : sides()) {
      side.course.spheres = spheres_in(side.out);
      if (!side.course.spheres.empty()) side.course.path = {at, side.course.spheres.front().center};
    }
  }

  /// The middle of a move. An output moves only the global spheres, so in a tree's space the shift is mapped into it.
  void add_state(const Path& path, bool is_local) {
    picture_.spheres = in_use(is_local ? path.local_space_sphere : path.global_sphere, path);
    if (picture_.spheres.empty()) return;
    const Vec at = picture_.spheres.front().center;
    picture_.asked = {is_local ? path.local_space_curr_center[kFoot] : at - path.step_of(kFoot), at};
    for (const Side& side : sides()) {
      const Path* after = side.out["path"].as<Path>();
      if (after == nullptr || !is_on_map(landblock_of(after->check_pos.cell))) continue;
      Vec shift = get_offset(path.check_pos, after->check_pos);
      if (is_local) shift = unrotate(shift, path.local_space_pos.orientation) / value_or(in_["scale"], 1.0F);
      side.course = {{at, at + shift}, shifted(picture_.spheres, shift)};
    }
  }

  void set_home(CellId cell) {
    if (!is_on_map(landblock_of(cell))) return;
    home_ = cell;
    picture_.space = "landblock " + to_hex(landblock_of(cell));
  }

  void add_placed_case() {
    if (const Path* path = in_["path"].as<Path>()) {
      set_home(path->check_pos.cell);
      if (!home_ || !is_on_map(landblock_of(path->cur_pos.cell))) return;
      add_state(*path, false);
      return add_obstacle();
    }
    const Place body = in_["body"].type != nullptr ? in_["body"] : in_["object"];
    // A body that is put somewhere else is shown only there.
    for (const Place start : {in_["begin_pos"], in_["position"], body["position"]}) {
      if (const Position* position = start.as<Position>()) return add_move(*position, body);
    }
    picture_.space = "their own space";
    if (const CellId* cell = in_["cell"].as<CellId>()) set_home(*cell);
    if (const auto* landblock = in_["landblock"].as<LandblockId>()) set_home(land_cell_id(*landblock, 0));
    picture_.spheres = spheres_in(in_);
  }

  void add_obstacle() {
    const Position* owner = in_["position"].as<Position>();
    if (owner == nullptr || !is_on_map(landblock_of(owner->cell))) return;
    const float scale = value_or(in_["scale"], 1.0F);
    const auto placed = [&](Vec point) { return point_to_block({*home_}, *owner, point * scale); };
    for (const Sphere& own : in_["sphere"].all<Sphere>()) {
      const Sphere sphere{placed(own.center), own.radius * scale};
      if (is_drawable(sphere)) picture_.obstacle_spheres.push_back(sphere);
    }
    const Place own = in_["cylinder"];
    if (own.type == nullptr) return;
    const Cylinder cylinder{placed(*own["base"].as<Vec>()), *own["radius"].as<float>() * scale,
                            *own["height"].as<float>() * scale};
    if (is_drawable({cylinder.base, cylinder.radius}) && is_drawable(kUp * cylinder.height)) {
      picture_.obstacle_cylinders.push_back(cylinder);
    }
  }

  /// The mover's spheres there. None off the map.
  [[nodiscard]] std::vector<Sphere> mover_at(const Position& position) const {
    if (position.cell == CellId::nowhere || !is_on_map(landblock_of(position.cell))) return {};
    std::vector<Sphere> spheres = mover_;
    for (Sphere& sphere : spheres) sphere.center = point_to_block({*home_}, position, sphere.center);
    return spheres;
  }

  [[nodiscard]] std::optional<Vec> foot_at(const Position& position) const {
    const std::vector<Sphere> spheres = mover_at(position);
    return spheres.empty() ? std::nullopt : std::optional(spheres.front().center);
  }

  void add_move(const Position& start, Place body) {
    set_home(start.cell);
    if (!home_) return;
    const ModelId* setup = body["setup"].as<ModelId>();
    mover_ = setup != nullptr ? scene().model(*setup).setup.spheres : spheres_in(in_);
    mover_.resize(std::clamp<std::size_t>(mover_.size(), 1, 2));
    for (Sphere& sphere : mover_) sphere = scaled(sphere, value_or(body["scale"], value_or(in_["scale"], 1.0F)));
    picture_.spheres = mover_at(start);
    const Position* end = in_["end_pos"].as<Position>();
    if (end != nullptr && foot_at(start) && foot_at(*end)) picture_.asked = {*foot_at(start), *foot_at(*end)};
    for (const Side& side : sides()) add_course(side, start);
  }

  void add_course(const Side& side, const Position& start) {
    std::vector<Position> stops{start};
    const std::size_t parting = traces_.parting().value_or(side.trace.size());
    if (parting < side.trace.size()) {
      side.course.parting = foot_at({side.trace[parting].cell, side.trace[parting].origin, start.orientation});
    }
    if (const Place ticks = side.out["ticks"]; ticks.type != nullptr) {
      constexpr std::size_t kNever = kMaxTicks;
      const std::size_t tick = answered_.has_outputs() ? parting_of({}, answered_).tick.value_or(kNever) : kNever;
      for (std::size_t i = 0; i < ticks.type->count(ticks.value); ++i) {
        const auto position = position_of_body({ticks.type->element, ticks.type->at(ticks.value, i)});
        if (position) stops.push_back(*position);
        if (position && i == tick && !side.course.parting) side.course.parting = foot_at(*position);
      }
    } else {
      for (const TraceLine& line : side.trace) {
        if (line.name == "validate_transition") stops.push_back({line.cell, line.origin, start.orientation});
      }
      const Position* reached = side.out["cur_pos"].as<Position>();
      const auto end = reached != nullptr ? *reached : position_of_body(side.out["body"]);
      if (!end) return;
      stops.push_back(*end);
    }
    for (const Position& stop : stops) {
      if (const std::optional<Vec> foot = foot_at(stop)) side.course.path.push_back(*foot);
    }
    side.course.spheres = mover_at(stops.back());
  }

  /// Also drops what cannot be drawn. False if nothing is left.
  bool find_focus() {
    std::optional<Box> focus;
    const auto take = [&](Vec point) { focus = grow_box(focus.value_or(Box{point, point}), point); };
    for (auto* points : {&picture_.asked, &picture_.reference.path, &picture_.candidate.path}) {
      std::erase_if(*points, [](Vec point) { return !is_drawable(point); });
      std::for_each(points->begin(), points->end(), take);
    }
    if (picture_.asked.size() != 2) picture_.asked.clear();
    for (auto* spheres : {&picture_.spheres, &picture_.reference.spheres, &picture_.candidate.spheres}) {
      std::erase_if(*spheres, [](const Sphere& sphere) { return !is_drawable(sphere); });
      for (const auto& [center, radius] : *spheres) {
        take(center - Vec{radius, radius, radius});
        take(center + Vec{radius, radius, radius});
      }
    }
    for (auto* parting : {&picture_.reference.parting, &picture_.candidate.parting}) {
      if (*parting && !is_drawable(**parting)) parting->reset();
      if (*parting) take(**parting);
    }
    for (const Vec vertex : in_["vertices"].all<Vec>()) {
      if (picture_.spheres.empty() && is_drawable(vertex)) take(vertex);
    }
    picture_.focus = focus.value_or(Box{});
    return focus.has_value();
  }

  void name_faces(const Side& side) {
    const auto name = [&](const std::string& owner, PolygonId id) {
      const Vec point = side.course.parting.value_or(lerp(picture_.focus.min, picture_.focus.max, 0.5F));
      if (Picture::Face* face = find_face(picture_, owner, id, point)) face->*side.names = true;
    };
    // Without a hit, an output that must name a polygon names number 0.
    const Field* polygon = answered_.op->output->field("polygon");
    const bool is_blank = polygon != nullptr && !polygon->type->is_container() && !value_or(side.out["result"], true);
    if (const auto* id = side.out["polygon"].as<PolygonId>(); id != nullptr && !is_blank) {
      name(tree_name(), *id);
    }
    if (const Path* path = side.out["path"].as<Path>(); path != nullptr && path->walkable) {
      const auto [id, shape, cell] = *path->walkable;
      name(shape != ModelId{} ? to_hex(shape) : to_hex(cell), id);
    }
    // The line at the parting, or the last of its inner calls that names one.
    const std::size_t parting = traces_.parting().value_or(side.trace.size());
    if (parting >= side.trace.size()) return;
    for (std::size_t back = 0; back <= parting; ++back) {
      const TraceLine& line = side.trace[parting - back];
      if (back > 0 && line.depth <= side.trace[parting].depth) return;
      if (const std::optional<PolygonId> id = polygon_in(line)) return name(line.subject, *id);
    }
  }

  const AnsweredCase& answered_;
  const OpenWorld& world_;
  const Traces& traces_;
  Rules rules_;
  Place in_;
  std::optional<Scene> scene_;
  std::optional<CellId> home_;  ///< Its landblock gives the coordinates.
  std::vector<Sphere> mover_;   ///< In its own frame, scaled.
  Picture picture_;
};

}  // namespace

std::optional<Picture> picture_of(const AnsweredCase& answered, const OpenWorld& world, const Traces& traces,
                                  Rules rules) {
  if (answered.op->layer == Layer::arithmetic) return std::nullopt;
  try {
    return Painter(answered, world, traces, rules).paint();
  } catch (const Error&) {
    // The input names what the world lacks. Such a case is refused, and that can be the very mismatch.
    return std::nullopt;
  }
}

}  // namespace samestep::reports
