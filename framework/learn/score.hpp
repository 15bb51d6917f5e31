#pragma once

#include <cstdint>
#include <vector>

namespace foreflow::dsp {

/// The ratio of a target's power to its error's, over all frames and over 20 ms segments, in
/// constant memory. A figure that is undefined is NaN.
class Score {
 public:
  enum class Power : std::uint8_t { variance, mean_square };

  Score() = default;
  /// `signal` and `error` say how the power of each is measured.
  Score(std::size_t channels, double rate, Power signal, Power error);

  /// Frames with their channels side by side. A pair with a missing value is only counted.
  /// `gains`, unless null, takes what `gain_db` would be after each frame.
  void add(const double* targets, const double* estimates, std::size_t frames,
           double* gains = nullptr);

  [[nodiscard]] double gain_db() const;
  [[nodiscard]] double segmental_gain_db() const;
  [[nodiscard]] double mean_squared_error() const;
  /// Both count samples, so frames times channels.
  [[nodiscard]] double scored() const;
  [[nodiscard]] double missing() const { return missing_; }
  [[nodiscard]] bool overflowed() const;

 private:
  struct Moments {
    double count = 0;
    double mean = 0;
    double deviations = 0;  ///< their sum of squares

    [[nodiscard]] Moments operator+(const Moments& other) const;
    [[nodiscard]] double energy(Power power) const;
  };
  /// Sums about the segment's first value, so that an offset costs no precision.
  struct Sums {
    double origin = 0;
    double sum = 0;
    double squares = 0;

    void add(double value) {
      sum += value - origin;
      squares += (value - origin) * (value - origin);
    }
    [[nodiscard]] Moments moments(double count) const;
  };
  struct Segment {
    double count = 0;
    Sums target;
    Sums error;
  };
  struct Channel {
    Segment segment;
    Moments target;  ///< of the earlier segments
    Moments error;
  };
  /// The segments of one level.
  struct Bin {
    long level = 0;
    double count = 0;
    double total_db = 0;
  };

  static constexpr std::size_t batch = 128;  // frames

  template <class Note>
  void extend(std::size_t channel, const double* targets, const double* estimates,
              std::size_t frames, Note note);
  void trace(const double* targets, const double* estimates, std::size_t frames, double* gains);
  void close_segment();
  void record_segment(double power, double gain_db);

  Power signal_ = Power::variance;
  Power error_ = Power::mean_square;
  std::vector<Channel> channels_;
  std::size_t segment_frames_ = 0;
  std::size_t filled_ = 0;
  double missing_ = 0;
  std::vector<Bin> bins_;  ///< a ring that spans a little more than the levels that count
  long loudest_ = 0;
};

}  // namespace foreflow::dsp
