/// What the files of the extension module `samestep._core` share.
#pragma once

#include <pybind11/pybind11.h>

#include <atomic>
#include <functional>
#include <memory>
#include <vector>

#include "core/ids.hpp"
#include "harness/candidates/implementation.hpp"

namespace samestep::python {

namespace py = pybind11;

/// An immutable record that Python holds. It keeps alive the value that it is a part of.
struct Held {
  const Type* type = nullptr;
  std::shared_ptr<const void> value;
};

[[nodiscard]] Held hold(Value value);

/// What passes between a long call, which runs without the GIL, and the Python thread that waits for it.
struct Job {
  std::atomic<bool> stop = false;
  std::atomic<const char*> phase = "loading";
  std::atomic<double> fraction = 0;  ///< Of the phase.
  std::atomic<std::uint64_t> cases = 0;
  std::atomic<std::uint64_t> mismatches = 0;
};

/// Marks a bound function that runs without the GIL.
using WithoutGil = py::call_guard<py::gil_scoped_release>;

/// A copy of the value. Throws unless it is of this type.
[[nodiscard]] Value value_of(const Held& held, const Type& type);

/// Shows the inputs to `use` in blocks, until the job is stopped.
void in_blocks(const Op& op, const std::vector<Held>& inputs, Job& job, const std::function<void(const Values&)>& use);

/// An implementation that Python holds.
struct Side {
  std::shared_ptr<const Implementation> implementation;
};

void bind_values(py::module_& module);
void bind_worlds(py::module_& module);
void bind_cases(py::module_& module);
void bind_implementations(py::module_& module);
void bind_runs(py::module_& module);

}  // namespace samestep::python

namespace pybind11::detail {

/// Ids cross as plain integers.
template <class Id>
struct IdCaster {
  PYBIND11_TYPE_CASTER(Id, const_name("int"));

  bool load(handle source, bool convert) {
    make_caster<std::underlying_type_t<Id>> number;
    if (!number.load(source, convert)) return false;
    value = static_cast<Id>(cast_op<std::underlying_type_t<Id>>(number));
    return true;
  }

  static handle cast(Id id, return_value_policy /*policy*/, handle /*parent*/) {
    return int_(samestep::raw(id)).release();
  }
};

template <>
struct type_caster<samestep::LandblockId> : IdCaster<samestep::LandblockId> {};
template <>
struct type_caster<samestep::CellId> : IdCaster<samestep::CellId> {};
template <>
struct type_caster<samestep::ModelId> : IdCaster<samestep::ModelId> {};
template <>
struct type_caster<samestep::PolygonId> : IdCaster<samestep::PolygonId> {};

}  // namespace pybind11::detail
