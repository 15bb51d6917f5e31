#pragma once

#include <algorithm>

#include "framework/learn/scaling.hpp"
#include "framework/node/elementwise.hpp"
#include "nodes/cern/expander_model.hpp"

namespace foreflow {

/// A CERN's functional expander: turns each frame into a wider one of fixed nonlinear functions.
class Expander : public Phased<Expander> {
 public:
  void prepare() override {
    batch_ = std::max<std::size_t>(batch_numbers / (out.width + in.width()), 1);
    normaliser_ = dsp::make_normaliser(in.width(), scaling.memory(), amplitude());
    scaled_.resize(batch_ * in.width());
  }

  void predict(std::size_t n) { expand_frames(n, n + 1); }
  void run(std::size_t frames) final { expand_frames(0, frames); }

  void configure() final { out.options.normalised = scaling.is_on(); }
  void state(Archive& archive) final {
    if (scaling.is_on()) normaliser_->state(archive);
  }
  [[nodiscard]] Demand demand() const override {
    const auto width = static_cast<double>(out.width);
    return {(20 * static_cast<double>(in.width())) + width, (2 * width) + batch_numbers};
  }

 protected:
  [[nodiscard]] virtual std::size_t terms(std::size_t inputs) const = 0;
  /// Writes the terms of each of a batch of frames, in which nothing is missing.
  virtual void expand(std::span<const double> frames, double* term) = 0;
  /// Calls `visit(x)` for each.
  template <class Visit>
  void for_each_frame(std::span<const double> frames, Visit visit) const {
    const std::size_t width = in[0].size();
    for (std::size_t i = 0; i < frames.size(); i += width) visit(frames.subspan(i, width));
  }
  /// The most samples in a batch.
  [[nodiscard]] std::size_t batch_size() const { return scaled_.size(); }
  /// For an expansion that keeps `count` vectors as long as its input.
  [[nodiscard]] Demand basis_demand(std::size_t count) const {
    const double numbers = static_cast<double>(count + 8) * static_cast<double>(in.width());
    return {Expander::demand().nanoseconds + (0.05 * numbers), 2 * numbers};
  }
  /// The usual size of an input of `expand`.
  [[nodiscard]] double amplitude() const { return amplitude_; }

  Input in{this, "in", "The inputs, as a rule from a `delay_line`."};
  Output out{this, "out",
             "The terms. With scaling they are of unit level, not in the signal's units.",
             [this] { return terms(in.width()); }};

 private:
  static constexpr std::size_t batch_numbers = 2048;  // few enough to stay in the nearest cache

  void expand_frames(std::size_t n, std::size_t end) {
    const std::size_t width = in[0].size();
    while (n < end) {
      const std::span<const double> batch(in[n].data(), std::min(batch_, end - n) * width);
      const auto gap =
          count_missing(batch) > 0 ? std::ranges::find_if(batch, is_missing) : batch.end();
      const std::size_t whole = (gap - batch.begin()) / width;
      if (whole == 0) {
        std::ranges::fill(out[n++], missing);
        continue;
      }
      const auto frames = batch.first(whole * width);
      if (scaling.is_on()) normaliser_->apply(frames, scaled_.data());
      expand(scaling.is_on() ? std::span(scaled_).first(frames.size()) : frames, out[n].data());
      n += whole;
    }
  }

  Scaling scaling{this, Scaling::Model::nonlinear};
  Number amplitude_{this,
                    "amplitude",
                    "The standard deviation to which `scaling` brings each input.",
                    {.preset = "0.5", .min = 1e-6, .max = 100, .meaning = meanings::amplitude}};
  std::unique_ptr<dsp::Normaliser> normaliser_;
  std::size_t batch_ = 1;  ///< in frames
  std::vector<double> scaled_;
};

}  // namespace foreflow
