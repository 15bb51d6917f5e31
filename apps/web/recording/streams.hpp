#pragma once

#include "apps/web/recording/track.hpp"
#include "framework/graph/tracer.hpp"

namespace foreflow::web {

/// Adds `sample(n)`, for each n below `frames`, from `first_frame` on.
template <class Sample>
void record(Track& track, std::size_t first_frame, std::size_t frames, const Sample& sample) {
  std::array<double, 256> samples{};
  for (std::size_t begin = 0; begin < frames; begin += samples.size()) {
    const std::size_t count = std::min(frames - begin, samples.size());
    for (std::size_t i = 0; i < count; ++i) samples[i] = sample(begin + i);
    track.add(first_frame + begin, std::span(samples).first(count));
  }
}

/// The signals of a graph that are plotted, each recorded once where it is made.
class Streams {
 public:
  /// Carries on the tracks of `earlier`, for the streams that keep their names.
  Streams(const Graph& graph, Environment& environment, std::size_t recent_step,
          const Streams* earlier);

  /// The signal at one channel of a port.
  std::shared_ptr<Track> signal(const Input& input, std::size_t channel);
  /// A track for the caller to fill.
  [[nodiscard]] std::shared_ptr<Track> new_track(std::string name, bool spectral = false) const;
  /// A table's column goes by its name in the header.
  [[nodiscard]] std::string name_of(const Input& input, std::size_t channel);

  [[nodiscard]] std::size_t unit_of(std::size_t vertex) const { return units_[vertex]; }
  void see(std::size_t unit, std::size_t first_frame, std::size_t frames) const;

 private:
  struct Tap {
    const Output* output;
    std::size_t channel;
    std::shared_ptr<Track> track;
  };

  const Graph& graph_;
  Environment& environment_;
  std::size_t recent_step_;
  Tracer tracer_;
  std::vector<std::size_t> units_;      ///< of each vertex
  std::vector<std::vector<Tap>> taps_;  ///< for each unit
  std::map<std::string, std::shared_ptr<Track>> tracks_;
  std::map<std::string, std::shared_ptr<Track>> earlier_;
};

}  // namespace foreflow::web
