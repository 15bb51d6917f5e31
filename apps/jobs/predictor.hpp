#pragma once

#include <optional>

#include "framework/graph/load.hpp"

namespace foreflow::jobs {

/// Something that predicts a signal, as named after `--with`.
class Predictor {
 public:
  /// A type or a graph file, and then perhaps settings: "rls:order=32,forgetting=0.99". The file
  /// holds a subgraph with one input, or a whole graph that scores a prediction of its one source.
  explicit Predictor(const std::string& text);
  Predictor(const Description& graph, std::string label);

  /// From `yaml`, whose place is `name`, or if that is empty from `name` alone.
  static Predictor of(const std::string& name, const std::string& yaml);

  /// Whether it looks many frames ahead by itself: it has the param `ahead`, and outputs `lower`
  /// and `upper`.
  [[nodiscard]] bool is_forecaster() const;
  /// For a graph.
  [[nodiscard]] bool has_output(const std::string& name) const {
    return definition_.outputs.find(name) != nullptr;
  }
  /// Refuses a forecaster.
  void require_one_step() const;

  /// Sets a param, if its graph has that and it has not been set.
  void set_if_open(const std::string& name, const Value& value);
  /// A parameter of the type or graph, or `node.parameter` inside it.
  void set(const std::string& name, const Value& value);

  /// Adds it to `job` as the node `name`, reading `input`.
  void add_to(Description& job, LoadOptions& options, const std::string& name,
              const std::string& input) const;
  /// By itself, for a `Processor`: its node is called "predictor", as in `foreflow predict`.
  [[nodiscard]] Description hosted(LoadOptions& options) const;
  /// A subgraph file for it, with every setting written in.
  [[nodiscard]] std::string yaml() const;

  [[nodiscard]] const std::string& label() const { return label_; }
  /// The same predictor under another label.
  [[nodiscard]] Predictor called(std::string label) const;

 private:
  std::string label_;
  Value node_ = Value::map();
  std::optional<Description> graph_;
  Description definition_;  ///< that, or else the library's; empty for a node
};

/// The library graph of this name, if there is one.
std::optional<Description> library_graph(const std::string& type);

/// `path`, or if there is no such file, the shipped graph of that name, such as "papers/rls".
std::string find_graph(const std::string& path);

}  // namespace foreflow::jobs
