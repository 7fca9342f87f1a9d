#include "harness/explain/comparison.hpp"

#include <algorithm>
#include <array>
#include <functional>
#include <set>

#include "harness/ops/bodies.hpp"
#include "harness/ops/core_types.hpp"
#include "harness/ops/movement.hpp"
#include "platform/error.hpp"
#include "world/format.hpp"
#include "world/spelling.hpp"

namespace samestep {
namespace {

constexpr std::array<std::string_view, 3> kScopeNames{"position", "contact", "all"};

bool is_among(std::string_view name, std::initializer_list<std::string_view> names) {
  return std::find(names.begin(), names.end(), name) != names.end();
}

template <class Record>
bool is_a(const Type& type) {
  return &type == &type_of<Record>();
}

/// The narrowest scope that compares a field.
Scope scope_of(const Type& record, std::string_view field) {
  if (is_a<Path>(record)) {
    return is_among(field, {"check_pos", "check_cell", "cur_pos", "cur_cell"}) ? Scope::position : Scope::all;
  }
  if (is_a<BodyState>(record)) {
    return is_among(field, {"in_world", "cell", "origin", "orientation"}) ? Scope::position : Scope::contact;
  }
  if (is_a<Pose>(record)) {
    return is_among(field, {"time", "cell", "origin", "orientation"}) ? Scope::position : Scope::contact;
  }
  const bool is_move = record.field("contact") != nullptr;
  if (is_move && is_among(field, {"contact", "mover", "mover_state", "cell_array", "stop_velocity"})) {
    return Scope::contact;
  }
  return Scope::position;
}

std::string below(const std::string& path, std::string_view field) {
  return path.empty() ? std::string(field) : formatted("{}.{}", path, field);
}

/// Whether `part` is all of `path`, or all of it after some dot.
bool ends_in(std::string_view path, std::string_view part) {
  return path.ends_with(part) && (path.size() == part.size() || path[path.size() - part.size() - 1] == '.');
}

/// Gives each field with its record and its path, and goes into those for which `visit` returns true.
using FieldVisitor = std::function<bool(const Type& record, const Field& field, const std::string& path)>;
void visit_fields(const Type& type, const std::string& path, const FieldVisitor& visit) {
  if (type.is_container()) return visit_fields(*type.element, path, visit);
  for (const Field& field : type.fields) {
    const std::string inner = below(path, field.name);
    if (visit(type, field, inner)) visit_fields(*field.type, inner, visit);
  }
}

/// Every way to name a field of an output.
std::vector<std::string> field_names() {
  std::set<std::string> names;
  for (const Op& op : all_ops()) {
    visit_fields(*op.output, "", [&](const Type& /*record*/, const Field& /*field*/, const std::string& path) {
      names.insert(path);
      for (auto dot = path.find('.'); dot != std::string::npos; dot = path.find('.', dot + 1)) {
        names.insert(path.substr(dot + 1));
      }
      return true;
    });
  }
  return {names.begin(), names.end()};
}

void blank_stale_values(Contact& contact) {
  if (!contact.contact_plane_valid) {
    contact.contact_plane = {};
    contact.contact_plane_cell_id = {};
    contact.contact_plane_is_water = false;
  }
  if (!contact.last_known_contact_plane_valid) {
    contact.last_known_contact_plane = {};
    contact.last_known_contact_plane_cell_id = {};
    contact.last_known_contact_plane_is_water = false;
  }
  if (!contact.sliding_normal_valid) contact.sliding_normal = {};
  if (!contact.collision_normal_valid) contact.collision_normal = {};
}

void blank_stale_values(BodyState& body) {
  if (!body.transient_state.has(TransientFlag::contact)) {
    body.contact_plane = {};
    body.contact_plane_cell_id = {};
  }
  if (!body.transient_state.has(TransientFlag::sliding)) body.sliding_normal = {};
}

void make_set(std::vector<CellId>& cells) {
  std::sort(cells.begin(), cells.end());
  cells.erase(std::unique(cells.begin(), cells.end()), cells.end());
}

void make_set(std::vector<ListedCell>& list) {
  std::vector<CellId> cells;
  for (const ListedCell& entry : list) {
    if (!entry.placeholder) cells.push_back(entry.key);
  }
  make_set(cells);
  list.clear();
  for (const CellId cell : cells) list.push_back({.key = cell});
}

/// Takes out of one value what counts only under `Scope::all`.
void loosen(const Type& type, void* value) {
  if (is_a<Contact>(type)) blank_stale_values(*static_cast<Contact*>(value));
  if (is_a<BodyState>(type)) blank_stale_values(*static_cast<BodyState*>(value));
  if (type.kind != Kind::list) return;
  if (is_a<ListedCell>(*type.element)) make_set(*static_cast<std::vector<ListedCell>*>(value));
  if (is_a<CellId>(*type.element)) make_set(*static_cast<std::vector<CellId>*>(value));
}

}  // namespace

std::string_view name_of(Scope scope) { return kScopeNames[static_cast<std::size_t>(scope)]; }

Scope scope_named(std::string_view name) {
  const auto found = std::find(kScopeNames.begin(), kScopeNames.end(), lower_case(name));
  if (found != kScopeNames.end()) return static_cast<Scope>(found - kScopeNames.begin());
  throw Error(formatted("cannot compare {}: the choices are position, contact and all{}", in_quotes(name),
                        did_you_mean(name, kScopeNames)));
}

Comparison::Comparison(Scope scope, std::vector<std::string> ignored) : scope_(scope), ignored_(std::move(ignored)) {
  if (ignored_.empty()) return;
  const std::vector<std::string> names = field_names();
  for (std::string& field : ignored_) {
    field = without_indices(lower_case(field));
    if (std::binary_search(names.begin(), names.end(), field)) continue;
    throw Error(
        formatted("cannot ignore {}: no output has that field{}", in_quotes(field), did_you_mean(field, names)));
  }
  std::sort(ignored_.begin(), ignored_.end());
  ignored_.erase(std::unique(ignored_.begin(), ignored_.end()), ignored_.end());
}

bool Comparison::leaves_out(const Type& record, const Field& field, std::string_view path) const {
  if (scope_ < scope_of(record, field.name)) return true;
  return std::any_of(ignored_.begin(), ignored_.end(), [&](const std::string& end) { return ends_in(path, end); });
}

void Comparison::blank_the_rest(const Type& type, void* value, const std::string& path) const {
  if (scope_ != Scope::all) loosen(type, value);
  if (type.is_container()) {
    for (std::size_t i = 0; i < type.count(value); ++i) blank_the_rest(*type.element, type.at(value, i), path);
  }
  for (const Field& field : type.fields) {
    const std::string inner = ignored_.empty() ? path : below(path, field.name);
    if (leaves_out(type, field, inner)) {
      field.type->assign(field.in(value), Value(*field.type).get());
    } else {
      blank_the_rest(*field.type, field.in(value), inner);
    }
  }
}

Value Comparison::compared_part(const Op& op, const void* out) const {
  const auto is_left_out = [&](const Field& field) { return leaves_out(*op.output, field, field.name); };
  if (std::all_of(op.output->fields.begin(), op.output->fields.end(), is_left_out)) {
    throw Error(
        formatted("every field of {} is ignored, so nothing would be compared; leave it out with --ops", op.name));
  }
  Value part(*op.output, out);
  if (!compares_everything()) blank_the_rest(*op.output, part.get(), "");
  return part;
}

bool Comparison::compares(const Op& op, std::string_view field) const {
  const std::string path = without_indices(field) + ".";
  const std::vector<std::string> absent = left_out(op);
  return std::none_of(absent.begin(), absent.end(),
                      [&](const std::string& each) { return path.starts_with(each + "."); });
}

std::vector<std::string> Comparison::left_out(const Op& op) const {
  std::vector<std::string> paths;
  if (compares_everything()) return paths;
  visit_fields(*op.output, "", [&](const Type& record, const Field& field, const std::string& path) {
    const bool is_out = leaves_out(record, field, path);
    if (is_out) paths.push_back(path);
    return !is_out;
  });
  return paths;
}

std::string without_indices(std::string_view field) {
  std::string path;
  bool in_index = false;
  for (const char c : field) {
    if (c == '[') in_index = true;
    if (!in_index) path += c;
    if (c == ']') in_index = false;
  }
  return path;
}

}  // namespace samestep
