#pragma once

#include "apps/python/bindings.hpp"

namespace foreflow::python {

void bind_forecasts(py::module_& module);

}  // namespace foreflow::python
