#include "harness/trace.hpp"

#include <charconv>

#include "core/scene/engine.hpp"
#include "harness/ops/table.hpp"
#include "harness/ops/trees.hpp"
#include "harness/schema/values.hpp"
#include "platform/error.hpp"
#include "world/format.hpp"
#include "world/json.hpp"
#include "world/same_float.hpp"

namespace samestep {
namespace {

constexpr std::string_view kStepNames[] = {
    "find_valid_position",   "adjust_offset",   "transitional_insert", "validate_transition", "insert_into_cell",
    "check_other_cells",     "step_up",         "step_down",           "check_walkable",      "edge_slide",
    "cliff_slide",           "precipice_slide", "validate_walkable",   "find_collisions",     "collide_with_sphere",
    "collide_with_cylinder", "slide_sphere",    "find_cell_list",      "collide_with_object", "placement_insert",
    "find_touching",         "find_walkable",   "hits_solid",          "hits_walkable"};
static_assert(std::size(kStepNames) == raw(Step::hits_walkable) + 1);

/// Bounds the memory of a trace. A long trajectory or a crowded placement can make millions of calls.
constexpr std::size_t kMaxTraceLines = 200'000;

std::string bits_text(Vec v, char separator) {
  return formatted("{:08x}{}{:08x}{}{:08x}", bits_of(v.x), separator, bits_of(v.y), separator, bits_of(v.z));
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> pieces;
  for (std::size_t end = 0; (end = text.find(separator)) != std::string_view::npos; text.remove_prefix(end + 1)) {
    pieces.push_back(text.substr(0, end));
  }
  pieces.push_back(text);
  return pieces;
}

std::optional<Vec> parse_vec(std::span<const std::string_view> bits) {
  if (bits.size() != 3) return std::nullopt;
  const auto x = parse_hex(bits[0]), y = parse_hex(bits[1]), z = parse_hex(bits[2]);
  if (!x || !y || !z) return std::nullopt;
  return Vec{float_from_bits(*x), float_from_bits(*y), float_from_bits(*z)};
}

bool same_bits(Vec a, Vec b) { return same_float(a.x, b.x) && same_float(a.y, b.y) && same_float(a.z, b.z); }

std::string subject_of(const Call& call) {
  if (call.step == Step::collide_with_object) {
    return call.object->id != ObjectId::none ? to_hex(call.object->id) : to_hex(call.object->model->setup.id);
  }
  if (call.shape != ModelId{}) return to_hex(call.shape);
  return call.cell != CellId::nowhere ? to_hex(call.cell) : "-";
}

struct ResultText {
  std::string operator()(bool value) const { return std::string(name_of_value(value)); }
  std::string operator()(Outcome outcome) const { return std::string(name_of_value(outcome)); }
  std::string operator()(Vec v) const { return bits_text(v, ','); }
  std::string operator()(EdgeSlide slide) const { return (*this)(slide.done) + "," + (*this)(slide.outcome); }
  std::string operator()(const Resting& resting) const { return (*this)(resting.polygon.has_value()); }
  std::string operator()(std::optional<CellId> cell) const { return cell ? to_hex(*cell) : "-"; }
  std::string operator()(const Touching& touching) const {
    if (touching.hit) return "hit";
    return touching.polygon ? "graze" : "miss";
  }
};

std::string what_collides(const Object& object) {
  const SetupRecord& setup = object.model->setup;
  if (object.state.has(ObjectFlag::has_physics_bsp)) return object.model->has_tree() ? "by its trees" : "has no tree";
  if (!setup.cylinders.empty()) return "by its cylinders";
  return setup.spheres.empty() ? "has nothing solid" : "by its spheres";
}

/// What is best told from the state on entry.
std::string detail_on_entry(const Call& call, const Transition& t) {
  if (call.step == Step::find_collisions) return formatted("path {}", dispatcher_path(t.mover, t.path));
  return call.step == Step::collide_with_object ? what_collides(*call.object) : "";
}

std::string detail_on_return(Step step, const Returned& result, const Transition& t) {
  const auto polygon_text = [](const std::optional<Polygon>& polygon) {
    return polygon ? formatted("polygon {}", raw(polygon->id)) : "";
  };
  if (const auto* touching = std::get_if<Touching>(&result)) return polygon_text(touching->polygon);
  if (const auto* resting = std::get_if<Resting>(&result)) return polygon_text(resting->polygon);
  if (step == Step::step_up) {
    const Vec normal = t.path.step_up_normal;
    return formatted("normal {} {} {}", normal.x, normal.y, normal.z);
  }
  if (step != Step::find_cell_list) return "";
  std::string cells = "cells";
  for (const CellList::Entry& entry : t.cell_array)
    cells += " " + to_hex(entry.key) + (entry.cell != nullptr ? "" : "?");
  return cells;
}

class Recorder final : public Tracer {
 public:
  Recorder(Engine& engine, TraceLevel level) : engine_(engine), detailed_(level == TraceLevel::detailed) {
    engine_.set_tracer(this);
  }
  ~Recorder() override { engine_.set_tracer(nullptr); }

  void enter(const Call& call, const Transition& t) override {
    open_.push_back({call, detailed_ ? detail_on_entry(call, t) : ""});
    if (is_listed(call.step)) ++depth_;
  }

  void leave(const Returned& result, const Transition& t) override {
    auto [call, detail] = std::move(open_.back());
    open_.pop_back();
    if (!is_listed(call.step)) return;
    --depth_;
    if (lines_.size() == kMaxTraceLines) return;
    if (detailed_) detail += detail_on_return(call.step, result, t);
    lines_.push_back({depth_, std::string(kStepNames[raw(call.step)]), subject_of(call),
                      std::visit(ResultText{}, result), t.path.check_pos.cell, t.path.check_pos.origin,
                      std::move(detail)});
  }

  [[nodiscard]] Trace take() { return std::move(lines_); }

 private:
  [[nodiscard]] bool is_listed(Step step) const { return detailed_ || step <= Step::slide_sphere; }

  Engine& engine_;
  bool detailed_;
  std::vector<std::pair<Call, std::string>> open_;
  int depth_ = 0;
  Trace lines_;
};

}  // namespace

Trace trace_case(Engine& engine, const Op& op, const void* in, TraceLevel level) {
  Recorder recorder(engine, level);
  try {
    op.run(engine, in, Value(*op.output).get());
  } catch (const Refusal&) {
    return recorder.take();
  }
  return recorder.take();
}

std::string to_text(const TraceLine& line) {
  return formatted("{} {} {} {} {} {}{}{}", line.depth, line.name, line.subject, line.result, to_hex(line.cell),
                   bits_text(line.origin, ' '), line.detail.empty() ? "" : " ", line.detail);
}

std::optional<TraceLine> parse_trace_line(std::string_view text) {
  constexpr std::size_t kWords = 8;
  constexpr std::size_t kMostBytes = 100'000;
  if (text.size() > kMostBytes) return std::nullopt;
  const std::vector<std::string_view> words = split(text, ' ');
  if (words.size() < kWords) return std::nullopt;
  int depth = -1;
  const std::string digits(words[0]);
  const char* depth_end = digits.data() + digits.size();
  if (std::from_chars(digits.data(), depth_end, depth).ptr != depth_end || depth < 0) return std::nullopt;
  const std::optional<std::uint32_t> cell = parse_hex(words[4]);
  const std::optional<Vec> origin = parse_vec(std::span(words).subspan(5, 3));
  if (!cell || !origin) return std::nullopt;
  const std::string_view detail = words.size() > kWords ? text.substr(words[kWords].data() - text.data()) : "";
  return TraceLine{depth,   std::string(words[1]), std::string(words[2]), std::string(words[3]), CellId{*cell},
                   *origin, std::string(detail)};
}

bool same_call(const TraceLine& a, const TraceLine& b) {
  if (a.depth != b.depth || a.name != b.name || a.subject != b.subject || a.detail != b.detail) return false;
  if (a.cell != b.cell || !same_bits(a.origin, b.origin)) return false;
  if (a.result == b.result) return true;
  const std::optional<Vec> first = parse_vec(split(a.result, ','));
  const std::optional<Vec> second = parse_vec(split(b.result, ','));
  return first && second && same_bits(*first, *second);
}

}  // namespace samestep
