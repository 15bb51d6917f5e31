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

  /// Sets a live parameter with no allocation or lock. Use it between two calls of `process`, on
  /// their thread.
  class Handle {
   public:
    /// A flag takes 0 or 1. Returns false if the value is out of range, or the processor is gone.
    bool set(double value) noexcept;

   private:
    friend class Processor;
    struct Targets;
    std::shared_ptr<Targets> targets_;
  };

  /// What to do when a node fails.
  enum class OnFailure : std::uint8_t {
    raise,
    carry_on  ///< what depends on the node is missing from then on, and `summary` says why
  };

  /// `options` gives the sample rate and the width of each input.
  explicit Processor(Description description, LoadOptions options = {},
                     OnFailure on_failure = OnFailure::raise);
  Processor(Processor&&) noexcept;
  Processor& operator=(Processor&&) noexcept;
  ~Processor();

  [[nodiscard]] const std::vector<Port>& inputs() const;
  /// `out`, if there is one, comes first.
  [[nodiscard]] const std::vector<Port>& outputs() const;

  /// Takes any number of frames, with their channels side by side, and fills as many of the first
  /// output. Does not allocate, lock or use another thread, unless it throws.
  void process(std::span<const double> in, std::span<double> out);
  void process(std::span<const float> in, std::span<float> out);
  /// The same with a span for each port. Outputs may be left off the end, or be empty.
  void process(std::span<const std::span<const double>> in, std::span<const std::span<double>> out);
  void process(std::span<const std::span<const float>> in, std::span<const std::span<float>> out);

  /// Sets a live parameter: "node.parameter", or "parameter" for every node that has it.
  void set(const std::string& name, const Value& value);
  /// For a parameter that is named as for `set`.
  [[nodiscard]] Handle handle(const std::string& name);
  /// Every live parameter that has been given a value, as "node.parameter".
  [[nodiscard]] std::map<std::string, std::string> settings() const;
  /// Forgets all that was learned.
  void reset();
  /// What was learned, as `--save-state` writes it.
  [[nodiscard]] std::string save() const;
  void restore(std::string_view state);
  /// The next `frames` frames of a predictor's input: each prediction is fed back, with learning
  /// frozen, and kept within reach of the recent frames. Leaves the state and the scores as they
  /// were.
  [[nodiscard]] std::vector<double> forecast(std::size_t frames);

  /// The scores so far of any `metrics` in the graph.
  [[nodiscard]] Summary summary() const;
  [[nodiscard]] const Graph& graph() const;

 private:
  struct Running;

  template <class Sample>
  void feed(std::span<const std::span<const Sample>> in, std::span<const std::span<Sample>> out);
  Description description_;
  LoadOptions options_;
  OnFailure on_failure_;
  std::unique_ptr<Running> running_;
  std::unique_ptr<Processor> twin_;  ///< the same graph with its output fed back, for forecasts
};

}  // namespace foreflow
