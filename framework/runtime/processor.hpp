#pragma once

#include <memory>
#include <span>

#include "framework/graph/load.hpp"
#include "framework/runtime/summary.hpp"

namespace foreflow {

/// Runs a subgraph inside your program: push frames into its `inputs`, and take those of its
/// `outputs`. It keeps its state from call to call. Use it from one thread at a time.
class Processor {
 public:
  struct Port {
    std::string name;
    std::size_t width;
  };

  /// `options` gives the sample rate and the width of each input.
  explicit Processor(Description description, LoadOptions options = {});
  Processor(Processor&&) noexcept;
  Processor& operator=(Processor&&) noexcept;
  ~Processor();

  [[nodiscard]] const std::vector<Port>& inputs() const;
  /// `out`, if there is one, comes first.
  [[nodiscard]] const std::vector<Port>& outputs() const;

  /// Takes any number of frames, with their channels side by side, and fills as many of the first
  /// output. Does not allocate, lock or use another thread, unless it throws.
  void process(std::span<const double> in, std::span<double> out);
  /// The same with a span for each port. Outputs may be left off the end, or be empty.
  void process(std::span<const std::span<const double>> in, std::span<const std::span<double>> out);

  /// Sets a live parameter: "node.parameter", or "parameter" for every node that has it.
  void set(const std::string& name, const Value& value);
  /// Every live parameter that has been given a value, as "node.parameter".
  [[nodiscard]] std::map<std::string, std::string> settings() const;
  /// Forgets all that was learned.
  void reset();
  /// What was learned, as `--save-state` writes it.
  [[nodiscard]] std::string save() const;
  void restore(std::string_view state);
  /// The next `frames` frames of a predictor's input: each prediction is fed back, with learning
  /// frozen. Leaves the state as it was.
  [[nodiscard]] std::vector<double> forecast(std::size_t frames);

  /// The scores so far of any `metrics` in the graph.
  [[nodiscard]] Summary summary() const;
  [[nodiscard]] const Graph& graph() const;

 private:
  struct Running;
  Description description_;
  LoadOptions options_;
  std::unique_ptr<Running> running_;
};

}  // namespace foreflow
