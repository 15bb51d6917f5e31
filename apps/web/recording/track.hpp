#pragma once

#include <optional>

#include "apps/web/recording/band.hpp"
#include "apps/web/recording/excerpts.hpp"
#include "apps/web/recording/periodogram.hpp"

namespace foreflow::web {

/// How much of a run a page is given.
enum class Extent : std::uint8_t { recent, whole };

/// One channel of a stream, recorded for plots in bounded memory.
class Track {
 public:
  /// The least in which one is of any use.
  static constexpr std::size_t least_bytes = 2500;
  /// Of `Extent::recent`.
  static constexpr std::size_t recent_stretches = 512;

  struct Kind {
    bool exact = false;  ///< Its samples are kept to the last bit, and it has more room for them.
    bool spectral = false;
    /// The frames in each stretch of `Extent::recent`, a power of two; 0 if none will be asked for.
    std::size_t recent_step = 0;
  };

  Track(std::string name, const Kind& kind);

  /// Its claim on a budget, beside those of other tracks.
  [[nodiscard]] std::size_t shares() const { return kind_.exact ? 3 : 1; }
  /// The most that `json` will be asked for.
  void allow(std::size_t bytes);

  /// `frame` is that of the first sample. If it does not follow on, the track starts afresh.
  void add(std::size_t frame, std::span<const double> samples);
  void clear();

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] std::size_t end() const { return end_; }
  /// Its numbers take at most `bytes`.
  [[nodiscard]] Json json(Extent extent, std::size_t bytes) const;

 private:
  static constexpr std::size_t most_stretches = 4096;
  static constexpr std::size_t finest_step = 8;

  [[nodiscard]] std::span<const double> last_window() const;

  std::string name_;
  Kind kind_;
  std::size_t most_samples_ = 0;
  std::size_t first_ = 0;
  std::size_t end_ = 0;
  Band whole_{finest_step, most_stretches, Band::Overflow::coarsen};
  std::optional<Band> recent_;
  Excerpts excerpts_;
  Periodogram periodogram_;
  std::vector<double> latest_;
};

}  // namespace foreflow::web
