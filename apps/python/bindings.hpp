#pragma once

#include <pybind11/numpy.h>
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <mutex>

#include "apps/python/fork_safe_mutex.hpp"
#include "framework/runtime/processor.hpp"

namespace foreflow::python {

namespace py = pybind11;

/// Other types and strides are converted on the way in.
using Samples = py::array_t<double, py::array::c_style | py::array::forcecast>;

/// Every array for Python is made here, as a copy of any `values`. Given a count instead of a
/// shape, pybind11 before 2.12 makes a stride of 0 under NumPy 2.
template <class Sample>
py::array_t<Sample> new_array(const std::vector<std::size_t>& shape,
                              const Sample* values = nullptr) {
  return py::array_t<Sample>(shape, values);
}

/// A `Processor` that Python threads may share.
class Engine {
 public:
  Engine(const Description& description, const LoadOptions& options,
         Processor::OnFailure on_failure = Processor::OnFailure::raise);

  /// The first `wanted` outputs. Releases the GIL for long work, and answers Ctrl-C meanwhile.
  std::vector<py::array> process(const std::vector<Samples>& arrays, std::size_t wanted);

  /// Calls `work(processor)` without the GIL, once no other thread is using the processor.
  template <class Work>
  auto exclusively(const Work& work) {
    const py::gil_scoped_release release;
    const std::scoped_lock lock(mutex_);
    return work(processor_);
  }

  std::vector<Processor::Port> inputs;
  std::vector<Processor::Port> outputs;

 private:
  [[nodiscard]] std::size_t frames_in(const std::vector<Samples>& arrays) const;

  Processor processor_;
  ForkSafeMutex mutex_;
  double nanoseconds_;  ///< per frame, roughly
};

/// Dicts, lists, numbers and text as they would be in a graph file.
Value to_value(py::handle object, std::size_t depth = 0);

void bind_engine(py::module_& module);
void bind_jobs(py::module_& module);
void bind_lossless(py::module_& module);

}  // namespace foreflow::python
