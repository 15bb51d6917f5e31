#pragma once

#include <cmath>
#include <cstdint>
#include <functional>
#include <limits>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "framework/base/error.hpp"
#include "framework/base/limits.hpp"

namespace foreflow {

class Node;

inline constexpr double missing = std::numeric_limits<double>::quiet_NaN();

inline bool is_missing(double value) {
  return std::isnan(value);
}

/// For sources. Infinite and absurdly large samples would overflow a filter, so they count as
/// missing.
inline double admit(double sample) {
  return std::abs(sample) <= limits::magnitude ? sample : missing;
}

/// A node works twice per frame: first it predicts, then it sees the truth and learns.
enum class Phase : std::uint8_t { first, second };

struct InputOptions {
  Phase phase = Phase::first;
  bool optional = false;
  bool apart = false;      ///< keep the streams of a list apart, as `parts`, rather than join them
  bool described = false;  ///< fill in `channels` before `Node::prepare`
};

/// A stream that a node reads. `in[n]` is frame n of the current block.
class Input {
 public:
  struct Part {
    const double* data = nullptr;
    std::size_t width = 0;
    std::span<const double> operator[](std::size_t frame) const {
      return {data + (frame * width), width};
    }
  };

  /// What the loaded graph knows about one channel.
  struct Channel {
    std::string name;
    bool normalised = false;  ///< of unit level, rather than in a signal's units
    bool absent = false;      ///< always missing
  };

  Input(Node* owner, std::string_view name, std::string_view help, InputOptions options = {});
  Input(const Input&) = delete;
  Input& operator=(const Input&) = delete;
  ~Input() = default;

  std::span<const double> operator[](std::size_t frame) const { return parts.front()[frame]; }
  /// The block, frame after frame; null if the port is not wired.
  [[nodiscard]] const double* data() const { return wired() ? parts.front().data : nullptr; }
  [[nodiscard]] bool wired() const { return !parts.empty(); }
  [[nodiscard]] std::size_t width() const;

  std::string name;
  std::string_view help;
  InputOptions options;

  // Filled in by the engine.
  Location where;
  std::vector<Part> parts;
  std::vector<Channel> channels;
};

struct OutputOptions {
  Phase phase = Phase::first;
  bool on_demand = false;  ///< has no storage, and must not be written, unless it is `wanted()`
  bool normalised = false;
  bool absent = false;
};

/// A stream that a node writes. `out[n]` is frame n of the current block.
class Output {
 public:
  using WidthRule = std::function<std::size_t()>;

  /// The rule may read the node's parameters and the widths of its inputs.
  Output(Node* owner, std::string_view name, std::string_view help, WidthRule rule,
         OutputOptions options = {});
  /// As wide as `like`.
  Output(Node* owner, std::string_view name, std::string_view help, const Input& like,
         OutputOptions options = {});
  Output(Node* owner, std::string_view name, std::string_view help, std::size_t fixed_width,
         OutputOptions options = {});
  Output(const Output&) = delete;
  Output& operator=(const Output&) = delete;
  ~Output() = default;

  std::span<double> operator[](std::size_t frame) const { return {data + (frame * width), width}; }
  [[nodiscard]] bool wanted() const { return data != nullptr; }

  std::string name;
  std::string_view help;
  WidthRule width_rule;
  OutputOptions options;

  // Filled in by the engine.
  std::size_t width = 1;
  double* data = nullptr;
};

/// Refuses the graph unless `port` is as wide as `model`.
void require_same_width(const Input& port, const Input& model);

/// Refuses the graph unless `port` has a single channel.
void require_one_channel(const Input& port);

}  // namespace foreflow
