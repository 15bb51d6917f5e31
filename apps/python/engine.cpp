#include "apps/jobs/predictor.hpp"
#include "apps/python/bindings.hpp"
#include "framework/base/text.hpp"
#include "framework/graph/yaml.hpp"

namespace foreflow::python {
namespace {

/// A call with less work than this is over before another thread could make use of the GIL.
constexpr double least_ns_to_release = 20'000;
constexpr double ns_between_signal_checks = 2e7;

double cost_of(const Graph& graph) {
  double nanoseconds = 0;
  for (const Vertex& vertex : graph.vertices) nanoseconds += vertex.node->demand().nanoseconds;
  return nanoseconds;
}

std::vector<std::pair<std::string, std::size_t>> listed(const std::vector<Processor::Port>& ports) {
  std::vector<std::pair<std::string, std::size_t>> list;
  list.reserve(ports.size());
  for (const Processor::Port& port : ports) list.emplace_back(port.name, port.width);
  return list;
}

/// A library graph that is no predictor, under its own name and with its own ports.
std::optional<Description> wrapped_library_graph(const std::string& type, const Value& settings) {
  const auto inner = jobs::library_graph(type);
  if (!inner || (inner->inputs.size() <= 1 && !inner->outputs.find("cause"))) return std::nullopt;
  Description graph;
  Value& node = graph.nodes.set(type, settings);
  node.set("type", type);
  for (const Value& port : inner->inputs) {
    graph.input(port.text);
    node.set(port.text, port.text);
  }
  for (const Value& port : inner->outputs.items) graph.output(port.key, type + "." + port.key);
  return graph;
}

/// `name` is a predictor as after --with if there is no `yaml`, and else the place of the `yaml`.
std::unique_ptr<Engine> make_engine(const std::string& name, const std::string& yaml,
                                    const py::dict& settings, double rate,
                                    const std::vector<std::size_t>& channels) {
  LoadOptions options{.rate = rate, .channels = channels};
  const Value given = to_value(settings);
  Description graph = yaml.empty() ? Description() : Description::from_text(yaml, name);
  if (graph.is_subgraph()) {
    for (const Value& setting : given.items) options.overrides.push_back({setting.key, setting});
  } else if (const auto wrapped = wrapped_library_graph(name, given)) {
    graph = *wrapped;
  } else {
    jobs::Predictor predictor = yaml.empty() ? jobs::Predictor(name) : jobs::Predictor(graph, name);
    for (const Value& setting : given.items) predictor.set(setting.key, setting);
    graph = predictor.hosted(options);
  }
  return std::make_unique<Engine>(graph, options);
}

}  // namespace

Value to_value(py::handle object, std::size_t depth) {
  if (depth > limits::yaml_depth) {
    refuse({}, "this is nested more than {} deep; flatten it", limits::yaml_depth);
  }
  if (object.is_none()) return {};
  if (py::isinstance<py::dict>(object)) {
    Value map = Value::map();
    for (const auto& [key, member] : object.cast<py::dict>()) {
      map.set(py::str(key), to_value(member, depth + 1));
    }
    return map;
  }
  if (py::hasattr(object, "tolist")) return to_value(object.attr("tolist")(), depth + 1);
  if (!py::isinstance<py::list>(object) && !py::isinstance<py::tuple>(object)) {
    return std::string(py::str(object));
  }
  Value list = Value::list({});
  for (const py::handle item : object) list.items.push_back(to_value(item, depth + 1));
  return list;
}

Engine::Engine(const Description& description, const LoadOptions& options,
               Processor::OnFailure on_failure)
    : processor_(description, options, on_failure), nanoseconds_(cost_of(processor_.graph())) {
  inputs = processor_.inputs();
  outputs = processor_.outputs();
}

std::size_t Engine::frames_in(const std::vector<Samples>& arrays) const {
  if (arrays.size() != inputs.size()) {
    refuse({}, "the graph has {} inputs but was given {}", inputs.size(), arrays.size());
  }
  for (std::size_t i = 0; i < arrays.size(); ++i) {
    const Samples& array = arrays[i];
    if (array.ndim() < 1 || array.ndim() > 2 ||
        std::cmp_not_equal(array.ndim() == 1 ? 1 : array.shape(1), inputs[i].width)) {
      refuse({}, "{} must have the shape (frames, {}){}", quote(inputs[i].name), inputs[i].width,
             inputs[i].width == 1 ? " or (frames,); for more, set 'channels'" : "");
    }
    if (array.shape(0) != arrays[0].shape(0)) {
      refuse({}, "the inputs have {} and {} frames; make them equal", arrays[0].shape(0),
             array.shape(0));
    }
  }
  return static_cast<std::size_t>(arrays[0].shape(0));
}

std::vector<py::array> Engine::process(const std::vector<Samples>& arrays, std::size_t wanted) {
  const std::size_t frames = frames_in(arrays);
  std::vector<py::array> results;
  std::vector<double*> destinations;
  for (std::size_t o = 0; o < std::min(wanted, outputs.size()); ++o) {
    const std::size_t width = outputs[o].width;
    std::vector<std::size_t> shape{frames, width};
    if (width == 1 && arrays[0].ndim() == 1) shape.pop_back();
    auto result = new_array<double>(shape);
    destinations.push_back(result.mutable_data());
    results.push_back(std::move(result));
  }

  std::vector<std::span<const double>> in(arrays.size());
  std::vector<std::span<double>> out(results.size());
  const auto piece = 1 + static_cast<std::size_t>(ns_between_signal_checks / nanoseconds_);
  for (std::size_t done = 0; done < frames; done += piece) {
    const std::size_t count = std::min(piece, frames - done);
    for (std::size_t i = 0; i < in.size(); ++i) {
      in[i] = {arrays[i].data() + (done * inputs[i].width), count * inputs[i].width};
    }
    for (std::size_t o = 0; o < out.size(); ++o) {
      out[o] = {destinations[o] + (done * outputs[o].width), count * outputs[o].width};
    }
    if (static_cast<double>(count) * nanoseconds_ < least_ns_to_release) {
      if (const std::unique_lock lock(mutex_, std::try_to_lock); lock) {
        processor_.process(in, out);
        continue;
      }
    }
    exclusively([&](Processor& processor) { processor.process(in, out); });
    if (PyErr_CheckSignals() != 0) throw py::error_already_set();
  }
  return results;
}

void bind_engine(py::module_& module) {
  py::class_<Engine>(module, "Engine")
      .def(py::init(&make_engine))
      .def("process", &Engine::process)
      .def_property_readonly("inputs", [](const Engine& engine) { return listed(engine.inputs); })
      .def_property_readonly("outputs", [](const Engine& engine) { return listed(engine.outputs); })
      .def("set",
           [](Engine& engine, const std::string& name, const py::object& value) {
             engine.exclusively([&, typed = to_value(value)](Processor& processor) {
               processor.set(name, typed);
             });
           })
      .def("reset",
           [](Engine& engine) {
             engine.exclusively([](Processor& processor) { processor.reset(); });
           })
      .def("save",
           [](Engine& engine) {
             return py::bytes(
                 engine.exclusively([](Processor& processor) { return processor.save(); }));
           })
      .def("restore",
           [](Engine& engine, const std::string& state) {
             engine.exclusively([&](Processor& processor) { processor.restore(state); });
           })
      .def("forecast",
           [](Engine& engine, std::size_t frames) {
             return engine.exclusively(
                 [&](Processor& processor) { return processor.forecast(frames); });
           })
      .def("settings",
           [](Engine& engine) {
             return engine.exclusively([](Processor& processor) { return processor.settings(); });
           })
      .def("figures", [](Engine& engine) {
        return engine.exclusively([](Processor& processor) {
          std::map<std::string, std::map<std::string, double>> figures;
          for (const Summary::Entry& node : processor.summary().nodes) {
            if (!node.report.figures.empty()) figures[node.name] = node.report.figures;
          }
          return figures;
        });
      });
  module.def("to_yaml", [](const py::dict& graph) { return to_yaml(to_value(graph)); });
}

}  // namespace foreflow::python
