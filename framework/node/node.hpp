#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <vector>

#include "framework/base/archive.hpp"
#include "framework/node/environment.hpp"
#include "framework/node/parameter.hpp"
#include "framework/node/port.hpp"
#include "framework/node/report.hpp"
#include "framework/node/traceable.hpp"
#include "framework/node/view.hpp"

namespace foreflow {

using Clock = std::chrono::steady_clock;

/// Sources and sinks are no part of saved state.
enum class Role : std::uint8_t { source, filter, sink };

/// What a node will need, estimated before it allocates anything.
struct Demand {
  double nanoseconds = 2;            ///< per frame
  double numbers = 0;                ///< of state
  std::size_t threads = 1;           ///< that it could keep busy
  double divisible_nanoseconds = 0;  ///< the work between two meetings of those threads
};

/// A step of a graph. Most nodes derive from `Phased`, `Elementwise`, `Source` or `Sink`.
/// The engine calls the hooks in the order in which they stand here.
class Node : public Traceable {
 public:
  /// Parameters have their values (but for lengths), and ports know whether they are wired.
  virtual void configure() {}
  [[nodiscard]] virtual Demand demand() const { return {}; }
  /// Widths, lengths and the rate are known: refuse what does not fit together.
  virtual void check() const {}
  /// Allocate, and go to the initial state.
  virtual void prepare() {}
  /// `insist` is false when the node may drop back to one thread if more do not pay.
  virtual void use_threads(std::size_t /*count*/, bool /*insist*/) {}
  /// Whether this node, in several channels' copies of a subgraph, is faster computed as one.
  [[nodiscard]] virtual bool suits_gang() const { return false; }
  /// Lets it do that for such `twins`, of which it is the first. Each is then run, in that order.
  virtual void form_gang(std::span<Node* const> /*twins*/) {}
  /// They are to be treated differently, or wired anew.
  virtual void disband() {}
  /// The graph has been accepted. Only from here on may a node change the outside world.
  virtual void start() {}
  /// Both phases of a whole block. Must not allocate.
  virtual void run(std::size_t frames) = 0;
  /// One phase of one frame, for a node in a feedback loop; null if it has nothing to do then.
  using Step = void (*)(Node&, std::size_t frame);
  [[nodiscard]] virtual Step step(Phase /*phase*/) const { return nullptr; }
  /// Flushes. Called after a failure too.
  virtual void finish() {}
  /// Every node has finished, and the results of the run stand.
  virtual void commit() {}

  /// Forget all frames so far. For most nodes, preparing afresh does that.
  virtual void reset() {
    if (!faces_outward()) prepare();
  }
  /// A live parameter has changed.
  virtual void retune() {}
  virtual void state(Archive& /*archive*/) {}
  virtual void report(Report& /*report*/) {}
  /// What the dashboard and reports should show of it.
  [[nodiscard]] virtual views::View view() const { return {}; }

  [[nodiscard]] virtual Role role() const { return Role::filter; }
  /// Whether it reads or writes anything but streams. A sink that only measures does not.
  [[nodiscard]] virtual bool faces_outward() const { return role() != Role::filter; }
  /// Ports and parameters enter themselves here.
  struct Declared {
    std::vector<Input*> inputs;
    std::vector<Output*> outputs;
    std::vector<Parameter*> parameters;
  } declared;

  /// Filled in by the engine.
  struct Context {
    std::string name;
    Location where;
    double rate = 0;  ///< frames per second; 0 if the graph has none
    Environment* environment = nullptr;
  } context;
};

/// A node written one frame at a time, as `predict(n)`, `learn(n)`, or both. The first may touch
/// first-phase ports only. Block processing is derived from the two.
template <class Derived>
class Phased : public Node {
 public:
  void run(std::size_t frames) override {
    for (std::size_t n = 0; n < frames; ++n) {
      if constexpr (predicts()) first(*this, n);
      if constexpr (learns()) second(*this, n);
    }
  }

  [[nodiscard]] Step step(Phase phase) const final {
    if constexpr (predicts()) {
      if (phase == Phase::first) return first;
    }
    if constexpr (learns()) {
      if (phase == Phase::second) return second;
    }
    return nullptr;
  }

 private:
  static constexpr bool predicts() {
    return requires(Derived& node) { node.predict(0); };
  }
  static constexpr bool learns() {
    return requires(Derived& node) { node.learn(0); };
  }
  static void first(Node& node, std::size_t n) { static_cast<Derived&>(node).predict(n); }
  static void second(Node& node, std::size_t n) { static_cast<Derived&>(node).learn(n); }
};

/// A node that takes frames out of the graph, a block at a time.
class Sink : public Node {
 public:
  [[nodiscard]] Role role() const final { return Role::sink; }
};

/// A sink that only reports on its frames.
class Meter : public Sink {
 public:
  [[nodiscard]] bool faces_outward() const final { return false; }
};

/// Where a source had got to when a state was saved. A later run finds it in the `Environment`,
/// under the source's name.
struct Bookmark {
  std::string text;
};

/// A node that brings frames into the graph. It opens its input in `configure`.
class Source : public Node {
 public:
  enum class Supply : std::uint8_t {
    endless,  ///< made on demand, without end
    stored,   ///< all there, as in a file
    piped,    ///< arrives when it arrives, and waits to be read
    live      ///< arrives once
  };

  /// Fills whole frames from the front of `samples` and returns their count, which is 0 only at
  /// the end. Returns nothing if no frame came within about 50 ms.
  virtual std::optional<std::size_t> read(std::span<double> samples) = 0;
  /// Frames per second; 0 if the source has no rate of its own.
  [[nodiscard]] virtual double own_rate() const = 0;
  /// The graph's rate if no source has one of its own and all have one of these.
  [[nodiscard]] virtual double usual_rate() const { return 0; }
  /// When the first frame of the last `read` reached this process, for measuring latency.
  [[nodiscard]] virtual std::optional<Clock::time_point> arrival() const { return std::nullopt; }
  [[nodiscard]] virtual Supply supply() const { return Supply::stored; }
  /// How many frames to expect, for progress and planning. May be an estimate.
  [[nodiscard]] virtual std::optional<std::size_t> expected_frames() const { return std::nullopt; }
  [[nodiscard]] virtual Bookmark bookmark() const { return {}; }

  [[nodiscard]] Role role() const final { return Role::source; }
  void run(std::size_t /*frames*/) final {}
};

}  // namespace foreflow
