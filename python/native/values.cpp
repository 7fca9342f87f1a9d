/// The one conversion between a `Type` and Python objects. Nothing here knows any op.
#include <pybind11/numpy.h>
#include <pybind11/stl.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "harness/ops/op.hpp"
#include "harness/schema/access.hpp"
#include "harness/schema/diff.hpp"
#include "harness/schema/json.hpp"
#include "platform/error.hpp"
#include "python/native/native.hpp"
#include "world/format.hpp"
#include "world/spelling.hpp"

namespace samestep::python {
namespace {

/// In the order of `Kind`.
constexpr std::array<std::string_view, 13> kKindNames{"boolean", "integer",  "id",     "flags",    "enumeration",
                                                      "f32",     "f64",      "floats", "optional", "array",
                                                      "list",    "timeline", "record"};
static_assert(kKindNames.size() == static_cast<std::size_t>(Kind::record) + 1);

struct Classes {
  py::object record;
  py::object id;
  py::object flags_of;
  py::object float32;
  py::object numpy_bool;
};

const Classes& classes() {
  PYBIND11_CONSTINIT static py::gil_safe_call_once_and_store<Classes> once;
  const auto find = [] {
    const auto records = py::module_::import("samestep._records");
    const auto numpy = py::module_::import("numpy");
    return Classes{records.attr("Record"), records.attr("Id"), records.attr("flags_of"), numpy.attr("float32"),
                   numpy.attr("bool_")};
  };
  return once.call_once_and_store_result(find).get_stored();
}

/// Records become `samestep.Record`s, and floats NumPy's, with their bits.
py::object to_python(const Held& held);

Held part_of(const Held& whole, const Type& type, const void* part) { return {&type, {whole.value, part}}; }

py::array read_only(py::array array) {
  array.attr("setflags")(false);
  return array;
}

/// NumPy's name for the elements of a value, or nothing if it has no such form.
std::string dtype_of(const Type& type) {
  switch (type.kind) {
    case Kind::boolean: return "?";
    case Kind::integer: return type.size == 2 ? "u2" : "i4";
    case Kind::id:
    case Kind::flags: return type.size == 2 ? "u2" : "u4";
    case Kind::f32:
    case Kind::floats: return "f4";
    case Kind::f64: return "f8";
    default: return {};
  }
}

/// A copy of `count` values that lie `stride` bytes apart.
py::array column_of(const Type& type, const void* first, std::size_t count, std::size_t stride) {
  std::vector<std::size_t> shape{count};
  std::vector<std::size_t> strides{stride};
  if (type.kind == Kind::floats) {
    shape.push_back(type.names.size());
    strides.push_back(sizeof(float));
  }
  return {py::dtype(dtype_of(type)), shape, strides, first};
}

py::array timeline_to_python(const Held& held) {
  const Type& state = *held.type->element;
  const std::size_t count = held.type->count(held.value.get());
  py::list layout;
  for (const Field& field : state.fields) {
    const std::string dtype = dtype_of(*field.type);
    const py::tuple shape =
        field.type->kind == Kind::floats ? py::tuple(py::make_tuple(field.type->names.size())) : py::tuple();
    layout.append(py::make_tuple(field.name, dtype.empty() ? "O" : dtype, shape));
  }
  py::array rows = py::module_::import("numpy").attr("zeros")(count, layout);
  if (count == 0) return rows;
  for (const Field& field : state.fields) {
    const auto in_row = [&](std::size_t i) { return field.in(held.type->at(held.value.get(), i)); };
    if (dtype_of(*field.type).empty()) {
      const py::object column = rows[py::str(field.name)];
      for (std::size_t i = 0; i < count; ++i) column[py::int_(i)] = to_python(part_of(held, *field.type, in_row(i)));
    } else {
      rows[py::str(field.name)] = column_of(*field.type, in_row(0), count, state.size);
    }
  }
  return rows;
}

py::object sequence_to_python(const Held& held) {
  const Type& type = *held.type;
  const Type& element = *type.element;
  const std::size_t count = type.count(held.value.get());
  if (element.kind == Kind::f32 || element.kind == Kind::floats) {
    return read_only(column_of(element, count == 0 ? nullptr : type.at(held.value.get(), 0), count, element.size));
  }
  py::tuple items(count);
  for (std::size_t i = 0; i < count; ++i) items[i] = to_python(part_of(held, element, type.at(held.value.get(), i)));
  return items;
}

py::object to_python(const Held& held) {
  const Type& type = *held.type;
  const void* value = held.value.get();
  switch (type.kind) {
    case Kind::boolean: return py::bool_(load_word(type, value) != 0);
    case Kind::integer: return py::int_(static_cast<std::int32_t>(load_word(type, value)));
    case Kind::id: return classes().id(load_word(type, value));
    case Kind::flags:
      return classes().flags_of(py::cast(&type, py::return_value_policy::reference))(load_word(type, value));
    case Kind::enumeration: return py::str(readable(type, value));
    case Kind::f32: return column_of(type, value, 1, type.size)[py::int_(0)];
    case Kind::f64: return py::float_(load<double>(value));
    case Kind::floats: return read_only(column_of(type, value, 1, type.size))[py::int_(0)];
    case Kind::optional:
      return type.count(value) == 0 ? py::none() : to_python(part_of(held, *type.element, type.at(value, 0)));
    case Kind::timeline: return read_only(timeline_to_python(held));
    case Kind::record: return classes().record(held);
    default: return sequence_to_python(held);
  }
}

/// Reads Python objects over values. A mapping leaves the fields that it lacks as they are. Errors start with the path
/// of the bad field.
class Reader {
 public:
  void read(py::handle object, const Type& type, void* to) {
    if (type.from_text != nullptr && py::isinstance<py::str>(object)) {
      if (!type.from_text(to, object.cast<std::string>())) expected("text like " + in_quotes(type.to_text(to)), object);
      return;
    }
    switch (type.kind) {
      case Kind::boolean: return store_word(type, to, boolean(object) ? 1 : 0);
      case Kind::integer:
      case Kind::id: return store_word(type, to, word(object, type));
      case Kind::flags: return store_word(type, to, flags(object, type));
      case Kind::enumeration: return store_word(type, to, index_of(object, type));
      case Kind::f32: return f32(object, to);
      case Kind::f64: return store(to, number(object));
      case Kind::floats: return floats(object, type, to);
      case Kind::optional:
        type.resize(to, object.is_none() ? 0 : 1);
        if (!object.is_none()) read(object, *type.element, type.at(to, 0));
        return;
      case Kind::record: return record(object, type, to);
      default: return elements(object, type, to);
    }
  }

  std::vector<std::string> missing;  ///< The paths of the absent fields that are not sparse.

 private:
  [[noreturn]] void fail(const std::string& cause) const { throw Error(path_.empty() ? cause : path_ + ": " + cause); }

  [[noreturn]] void expected(const std::string& what, py::handle found) const {
    fail(formatted("expected {}, found {}", what,
                   py::module_::import("reprlib").attr("repr")(found).cast<std::string>()));
  }

  [[nodiscard]] std::string below(std::string_view name) const {
    return path_.empty() ? std::string(name) : formatted("{}.{}", path_, name);
  }

  void read_at(std::string path, py::handle object, const Type& type, void* to) {
    path_.swap(path);
    read(object, type, to);
    path_.swap(path);
  }

  [[nodiscard]] bool boolean(py::handle object) const {
    if (!py::isinstance<py::bool_>(object) && !py::isinstance(object, classes().numpy_bool)) {
      expected("True or False", object);
    }
    return object.cast<bool>();
  }

  [[nodiscard]] std::uint32_t word(py::handle object, const Type& type) const {
    const bool is_signed = type.kind == Kind::integer && type.size == 4;
    const std::int64_t least = is_signed ? std::numeric_limits<std::int32_t>::min() : 0;
    const std::int64_t most = least + (std::int64_t{1} << (8 * type.size)) - 1;
    if (type.kind != Kind::integer && py::isinstance<py::str>(object)) {
      const std::optional<std::uint32_t> id = parse_hex(object.cast<std::string>());
      if (id && *id <= most) return *id;
    } else if (const auto whole = py::reinterpret_steal<py::object>(PyNumber_Index(object.ptr()))) {
      if (whole >= py::int_(least) && whole <= py::int_(most))
        return static_cast<std::uint32_t>(whole.cast<std::int64_t>());
    }
    PyErr_Clear();
    expected(type.kind == Kind::integer ? formatted("an integer from {} to {}", least, most)
                                        : formatted("a {} of {} bits", type.name, 8 * type.size),
             object);
  }

  [[nodiscard]] std::uint32_t index_of(py::handle object, const Type& type) const {
    const std::string name = py::isinstance<py::str>(object) ? lower_case(object.cast<std::string>()) : "";
    const auto found = std::find(type.names.begin(), type.names.end(), name);
    if (found != type.names.end() && !name.empty()) return static_cast<std::uint32_t>(found - type.names.begin());
    const std::string hint = name.empty() ? "" : did_you_mean(name, type.names);
    if (!hint.empty()) fail(formatted("unknown {} {}{}", type.name, in_quotes(name), hint));
    std::string all;
    for (const std::string_view known : type.names)
      all += known.empty() ? "" : (all.empty() ? "" : ", ") + std::string(known);
    expected("one of " + all, object);
  }

  /// A number, or names with "|" between them.
  [[nodiscard]] std::uint32_t flags(py::handle object, const Type& type) const {
    if (!py::isinstance<py::str>(object) || parse_hex(object.cast<std::string>())) return word(object, type);
    std::uint32_t bits = 0;
    for (const py::handle name : object.attr("replace")("|", " ").attr("split")()) bits |= 1U << index_of(name, type);
    return bits;
  }

  [[nodiscard]] double number(py::handle object) const {
    const double value = PyFloat_AsDouble(object.ptr());
    if (PyErr_Occurred() == nullptr) return value;
    PyErr_Clear();
    expected("a number", object);
  }

  /// A float32 never passes through a double, which would quieten a signalling NaN.
  void f32(py::handle object, void* to) const {
    const bool is_array = py::isinstance<py::array_t<float>>(object) && object.cast<py::array>().ndim() == 0;
    if (is_array || py::isinstance(object, classes().float32)) {
      return store(to, load<std::uint32_t>(py::array_t<float>::ensure(object).data()));
    }
    constexpr double kRoundsToInfinity = 0x1.ffffffp127;
    const double wide = number(object);
    if (std::isfinite(wide) && std::abs(wide) >= kRoundsToInfinity)
      expected("a number that a float32 can hold", object);
    store(to, static_cast<float>(wide));
  }

  [[nodiscard]] py::sequence sequence(py::handle object, const std::string& what) const {
    const bool is_text = py::isinstance<py::str>(object) || py::isinstance<py::bytes>(object);
    if (is_text || PySequence_Check(object.ptr()) == 0 || PySequence_Size(object.ptr()) < 0) {
      PyErr_Clear();
      expected(what, object);
    }
    return py::reinterpret_borrow<py::sequence>(object);
  }

  void floats(py::handle object, const Type& type, void* to) const {
    const std::string what = formatted("a {} of {} numbers", type.name, type.names.size());
    const py::sequence items = sequence(object, what);
    if (items.size() != type.names.size()) expected(what, object);
    for (std::size_t i = 0; i < type.names.size(); ++i) {
      f32(py::object(items[i]), static_cast<std::byte*>(to) + (i * sizeof(float)));
    }
  }

  void elements(py::handle object, const Type& type, void* to) {
    const py::sequence items = sequence(object, "a sequence");
    const std::size_t count = items.size();
    const std::size_t most = type.kind == Kind::array ? type.count(to) : kMaxListEntries;
    if (count > most) fail(formatted("expected at most {} entries, found {}", most, count));
    type.resize(to, 0);
    type.resize(to, count);
    for (std::size_t i = 0; i < count; ++i) {
      read_at(formatted("{}[{}]", path_, i), py::object(items[i]), *type.element, type.at(to, i));
    }
  }

  /// From a mapping, a `Record`, a named tuple, a dataclass or a row of a structured array.
  void record(py::handle object, const Type& type, void* to) {
    if (py::isinstance(object, classes().record)) {
      const auto held = object.attr("_held").cast<Held>();
      if (held.type == &type) return type.assign(to, held.value.get());
    }
    const py::object given = py::isinstance<py::dict>(object)
                                 ? py::reinterpret_borrow<py::object>(object)
                                 : py::module_::import("samestep._records").attr("fields_of")(object);
    std::vector<std::string_view> names(type.fields.size());
    std::transform(type.fields.begin(), type.fields.end(), names.begin(), [](const Field& f) { return f.name; });
    const auto all_names = [&] { return py::str(", ").attr("join")(names).cast<std::string>(); };
    if (given.is_none()) expected("a dict with the keys " + all_names(), object);

    for (const auto& [key, item] : given.cast<py::dict>()) {
      const auto name = py::str(key).cast<std::string>();
      const Field* field = type.field(name);
      if (field == nullptr) {
        const std::string hint = did_you_mean(name, names);
        fail("unknown field " + in_quotes(name) + (hint.empty() ? "; there are " + all_names() : hint));
      }
      read_at(below(name), item, *field->type, field->in(to));
    }
    for (const Field& field : type.fields) {
      if (!field.sparse && !given.contains(py::str(field.name))) missing.push_back(below(field.name));
    }
  }

  std::string path_;
};

void bind_types(py::module_& module) {
  const auto fields = [](const Type& type) {
    std::vector<std::tuple<std::string_view, const Type*, bool>> all;
    all.reserve(type.fields.size());
    for (const Field& field : type.fields) all.emplace_back(field.name, field.type, field.sparse);
    return all;
  };
  py::class_<Type>(module, "Type")
      .def_property_readonly("kind",
                             [](const Type& type) { return kKindNames.at(static_cast<std::size_t>(type.kind)); })
      .def_readonly("name", &Type::name)
      .def_readonly("size", &Type::size)
      .def_readonly("names", &Type::names)
      .def_property_readonly(
          "element", [](const Type& type) { return type.element; }, py::return_value_policy::reference)
      .def_property_readonly("fields", fields, py::return_value_policy::reference);

  py::class_<Op>(module, "Op")
      .def_readonly("name", &Op::name)
      .def_readonly("summary", &Op::summary)
      .def_property_readonly("reads_world", [](const Op& op) { return op.reads != Reads::nothing; })
      .def_property_readonly("layer", [](const Op& op) { return name_of(op.layer); })
      .def_property_readonly(
          "input", [](const Op& op) { return op.input; }, py::return_value_policy::reference)
      .def_property_readonly("output", [](const Op& op) { return op.output; }, py::return_value_policy::reference);
  module.def("op_named", &op_named, py::return_value_policy::reference);
  module.def("select_ops", &select_ops, py::return_value_policy::reference);
}

const Type& common_type(const Held& a, const Held& b) {
  if (a.type != b.type)
    throw Error(formatted("cannot compare a {} with a {} of another op", a.type->name, b.type->name));
  return *a.type;
}

}  // namespace

Held hold(Value value) {
  const auto owner = std::make_shared<const Value>(std::move(value));
  return {&owner->type(), {owner, owner->get()}};
}

Value value_of(const Held& held, const Type& type) {
  if (held.type != &type) throw Error(formatted("expected a {}, found a {}", type.name, held.type->name));
  return {type, held.value.get()};
}

void bind_values(py::module_& module) {
  bind_types(module);

  py::class_<Difference>(module, "Difference")
      .def_readonly("path", &Difference::path)
      .def_readonly("a", &Difference::a)
      .def_readonly("b", &Difference::b)
      .def_readonly("a_bits", &Difference::a_bits)
      .def_readonly("b_bits", &Difference::b_bits)
      .def_readonly("ulps", &Difference::ulps);

  const auto field_of = [](const Held& held, std::string_view name) {
    const Field* field = held.type->field(name);
    if (field == nullptr) throw py::key_error(std::string(name));
    return to_python(part_of(held, *field->type, field->in(held.value.get())));
  };
  const auto changed = [](const Held& held, py::handle changes) {
    Value value(*held.type, held.value.get());
    Reader reader;
    reader.read(changes, *held.type, value.get());
    return std::pair(hold(std::move(value)), std::move(reader.missing));
  };
  py::class_<Held>(module, "Held")
      .def(py::init([](const Type& type) { return hold(Value(type)); }))
      .def_property_readonly(
          "type", [](const Held& held) { return held.type; }, py::return_value_policy::reference)
      .def("field", field_of)
      .def("changed", changed)
      .def("same_bits",
           [](const Held& a, const Held& b) {
             return a.type == b.type && same_bits(*a.type, a.value.get(), b.value.get());
           })
      .def("differences",
           [](const Held& a, const Held& b) { return differences(common_type(a, b), a.value.get(), b.value.get()); });
  module.def("did_you_mean",
             [](std::string_view word, const std::vector<std::string>& names) { return did_you_mean(word, names); });
}

}  // namespace samestep::python
