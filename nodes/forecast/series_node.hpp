#pragma once

#include "framework/node/cadence.hpp"
#include "framework/node/catalog.hpp"

namespace foreflow {

/// The periods of a series' cycles, in frames. 1 stands for none.
struct Periods {
  std::size_t shorter = 1;
  std::size_t longer = 1;
  bool operator==(const Periods&) const = default;

  void state(Archive& archive, std::size_t longest) {
    archive.counter("shorter", shorter, longest + 1);
    archive.counter("longer", longer, longest + 1);
    shorter = std::max<std::size_t>(shorter, 1);
    longer = std::max<std::size_t>(longer, 1);
  }
};

/// A node that keeps enough of one series for three of its longest cycles.
template <class Derived>
class SeriesNode : public Phased<Derived> {
 public:
  void check() const override { require_one_channel(in); }

 protected:
  [[nodiscard]] std::size_t history() const { return 3 * longest; }
  /// From the output of `seasons`, if it is wired. What is no period, or too long, counts as none.
  [[nodiscard]] Periods periods_at(const Input& periods, std::size_t n) const {
    const auto period = [&](std::size_t c) -> std::size_t {
      const bool fits = c < periods.width() && periods[n][c] >= 2 &&
                        periods[n][c] <= static_cast<double>(longest);
      return fits ? static_cast<std::size_t>(periods[n][c]) : 1;
    };
    const Periods given{period(0), period(1)};
    return {given.shorter, given.shorter > 1 && given.longer > given.shorter ? given.longer : 1};
  }
  [[nodiscard]] const Cadence& cadence() const { return Cadence::of(*this->context.environment); }
  [[nodiscard]] std::size_t frames_of(const Text& length, std::size_t most) const {
    return frames_in(*length, this->context.rate, cadence(), most, length.where());
  }

  Input in{this, "in", "The series; one channel."};
  Count longest{
      this, "longest", "The longest period, in frames.", {.preset = "2880", .min = 16, .max = 1e6}};
};

inline constexpr std::string_view periods_help = "The output of `seasons`.";
inline constexpr std::string_view ahead_help =
    "How far: a number of frames, or a time such as `24h`.";
inline constexpr std::string_view forecast_help =
    "A forecast, made after this frame: channel h is for h frames later.";

}  // namespace foreflow
