#include "harness/ops/contract.hpp"

#include <algorithm>
#include <map>

#include "harness/ops/type_text.hpp"
#include "harness/schema/values.hpp"
#include "world/format.hpp"
#include "world/json_writer.hpp"

namespace samestep {
namespace {

void collect(const Type& type, std::vector<const Type*>& found) {
  if (std::find(found.begin(), found.end(), &type) != found.end()) return;
  if (type.is_container()) collect(*type.element, found);
  for (const Field& field : type.fields) collect(*field.type, found);
  found.push_back(&type);
}

void write_fields(JsonWriter& out, const Type& record) {
  out.begin_array();
  for (const Field& field : record.fields) {
    out.begin_object(JsonLayout::one_line).key("name").string(field.name).key("type").string(name_of(*field.type));
    out.key("sparse").boolean(field.sparse).end_object();
  }
  out.end_array();
}

}  // namespace

std::string name_of(const Type& type) {
  switch (type.kind) {
    case Kind::optional: return "optional " + name_of(*type.element);
    case Kind::array: return formatted("{} of {}", length_of(type), name_of(*type.element));
    case Kind::list: return "list of " + name_of(*type.element);
    case Kind::timeline: return "timeline of " + name_of(*type.element);
    default: return std::string(type.name);
  }
}

std::string wire_form(const Type& type) {
  if (type.to_text != nullptr) return formatted("one string, such as \"{}\"", type.to_text(Value(type).get()));
  const auto flag = [](std::size_t i, std::string_view name) { return formatted("0x{:X} {}", 1U << i, name); };
  switch (type.kind) {
    case Kind::boolean: return "true or false";
    case Kind::integer: return "a number";
    case Kind::id: return formatted("a string of \"0x\" and {} hex digits", 2 * type.size);
    case Kind::flags: return "a string of \"0x\" and 8 hex digits, with the bits " + join_names(type, ", ", flag);
    case Kind::enumeration: return formatted("one of \"{}\"", join_names(type, "\", \""));
    case Kind::f32: return "a string of its bits in 8 hex digits: 1 is \"3f800000\"";
    case Kind::f64: return "a string of its bits in 16 hex digits: 1 is \"3ff0000000000000\"";
    case Kind::floats: return formatted("one string of floats, 8 hex digits each: \"{}\"", join_names(type, " "));
    case Kind::optional: return "null, or the value";
    case Kind::timeline: return "an array of objects, each with only the fields that differ from the state before";
    case Kind::record: return "an object";
    default: return "an array";
  }
}

std::vector<const Type*> types_within(const std::vector<const Type*>& records) {
  std::vector<const Type*> found;
  for (const Type* record : records) {
    for (const Field& field : record->fields) collect(*field.type, found);
  }
  return found;
}

void write_contract(JsonWriter& out, const Op& op) {
  out.key("name").string(op.name).key("layer").string(name_of(op.layer)).key("summary").string(op.summary);
  out.key("needs_world").boolean(op.reads != Reads::nothing);
  write_fields(out.key("in"), *op.input);
  write_fields(out.key("out"), *op.output);
  std::map<std::string, const Type*> named;
  for (const Type* type : types_within({op.input, op.output})) named.emplace(name_of(*type), type);
  out.key("types").begin_object();
  for (const auto& [name, type] : named) {
    out.key(name).begin_object().key("written_as").string(wire_form(*type));
    if (type->kind == Kind::record && type->to_text == nullptr) write_fields(out.key("fields"), *type);
    out.end_object();
  }
  out.end_object();
}

}  // namespace samestep
