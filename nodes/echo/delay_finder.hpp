#pragma once

#include <optional>

#include "framework/node/port.hpp"
#include "nodes/echo/downmix.hpp"
#include "nodes/echo/kernels.hpp"

namespace foreflow::dsp::echo {

/// Finds by how much one signal follows another, from their whitened cross-correlation (GCC-PHAT;
/// Knapp and Carter, 1976). It searches at about 4 kHz, from a quarter of a second before to three
/// quarters after, and then places the peak to the frame.
class DelayFinder {
 public:
  /// The cause has `width` channels.
  DelayFinder(double rate, std::size_t width);

  /// The longest delay that it can find, in frames.
  static std::size_t latest(double rate);
  /// About how many numbers it holds, for a node's `Demand`.
  static double numbers(double rate);

  /// Frames until `delay` may change.
  [[nodiscard]] std::size_t room() const { return (hop * factor_) - done_; }
  /// Takes frames for which there is room. The effect's samples lie `stride` apart.
  void add(const double* causes, const double* effects, std::size_t stride, std::size_t frames);
  /// In frames, and negative if the effect comes first. Missing until a lag has stood out.
  [[nodiscard]] double delay() const { return delay_; }
  void state(Archive& archive);

 private:
  // In frames of the lower rate.
  static constexpr std::size_t size = 4096;
  static constexpr std::size_t hop = size / 4;

  struct Moments {
    double mean;
    double correlation;  ///< between neighbours
  };

  /// A signal's last four hops. A missing sample repeats the one before it.
  struct Past {
    explicit Past(std::size_t factor) : samples(size * factor), whitened(hop * factor) {}
    void put(std::size_t place, double sample);
    /// Puts the last `hops` in `window`, to end at its third hop. Returns false if they are silent.
    bool decimate(std::size_t hops);
    /// These two are of one hop, from a sample on.
    [[nodiscard]] Moments moments(std::size_t first) const;
    /// Fills `whitened`, by a filter with a double zero.
    void whiten(std::size_t first, double mean, double zero);
    void state(Archive& archive);

    std::vector<double> samples;  ///< less `origin`
    double origin = missing;      ///< the very first
    std::vector<double> work = std::vector<double>(size);
    Reals window = Reals(size);
    Bins bins{size};
    Reals whitened;
  };

  void search();
  [[nodiscard]] std::optional<std::ptrdiff_t> first_arrival() const;
  void refine(std::ptrdiff_t lag);

  std::size_t factor_;  ///< of decimation
  Fft fft_{size};
  Downmix downmix_;
  Past cause_;
  Past effect_;
  Bins cross_{size};
  Reals correlation_ = Reals(size);
  double candidate_ = missing;  ///< what the last search found
  float height_ = 0;            ///< of its peak
  double delay_ = missing;
  std::size_t done_ = 0;  ///< frames of this hop
  std::size_t rest_ = 0;  ///< hops until the next search
};

}  // namespace foreflow::dsp::echo
