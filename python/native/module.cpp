/// The module itself, and its errors.
#include <pybind11/stl.h>

#include "platform/console.hpp"
#include "platform/error.hpp"
#include "python/native/native.hpp"

namespace samestep::python {
namespace {

void raise_as(const char* exception, const Error& error) {
  // A message may quote bytes of a damaged file.
  const py::object message = py::bytes(error.what()).attr("decode")("utf-8", "replace");
  py::set_error(py::module_::import("samestep._errors").attr(exception), message);
}

void translate_errors(std::exception_ptr thrown) {
  try {
    std::rethrow_exception(std::move(thrown));
  } catch (const Refusal& refusal) {
    raise_as("Refusal", refusal);
  } catch (const Error& error) {
    raise_as("Error", error);
  }
}

}  // namespace

}  // namespace samestep::python

PYBIND11_MODULE(_core, module) {
  using namespace samestep::python;
  module.doc() = "The native part of samestep. It is private: use the package.";
  module.attr("version") = SAMESTEP_VERSION;
  py::register_local_exception_translator(translate_errors);
  py::class_<Job>(module, "Job")
      .def(py::init())
      .def("stop", [](Job& job) { job.stop = true; })
      .def("progress", [](const Job& job) {
        return py::make_tuple(job.phase.load(), job.fraction.load(), job.cases.load(), job.mismatches.load());
      });
  module.def("set_interrupted", &samestep::set_interrupted);
  bind_values(module);
  bind_worlds(module);
  bind_cases(module);
  bind_implementations(module);
  bind_runs(module);
}
