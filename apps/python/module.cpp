#include "apps/python/bindings.hpp"

// NOLINTNEXTLINE: the macro is pybind11's
PYBIND11_MODULE(_engine, module) {
  namespace py = pybind11;
  py::register_exception<foreflow::Refusal>(module, "Refusal", PyExc_ValueError);
  py::register_exception<foreflow::Failure>(module, "Failure", PyExc_RuntimeError);
  module.attr("version") = foreflow::version;
  module.def("load_plugin", &foreflow::load_plugin);
  foreflow::python::bind_engine(module);
  foreflow::python::bind_jobs(module);
  foreflow::python::bind_lossless(module);
}
