#pragma once

#include <algorithm>

#include "framework/node/node.hpp"

namespace foreflow {

/// Stands where a port lists several streams, and joins them side by side.
class Join final : public Phased<Join> {
 public:
  void predict(std::size_t n) {
    double* to = out[n].data();
    for (const Input::Part& part : in.parts) {
      for (const double sample : part[n]) *to++ = sample;
    }
  }

  void run(std::size_t frames) override {
    double* column = out.data;
    for (const Input::Part& part : in.parts) {
      for (std::size_t c = 0; c < part.width; ++c, ++column) {
        for (std::size_t n = 0; n < frames; ++n) column[n * out.width] = part[n][c];
      }
    }
  }

  [[nodiscard]] Demand demand() const override { return {0.5 * static_cast<double>(out.width)}; }
  [[nodiscard]] std::optional<Copy> copy_of(std::size_t channel) const override {
    return Copy{&in, channel};
  }

 private:
  Input in{this, "in", "", {.apart = true}};
  Output out{this, "out", "", in};
};

/// Hands one channel to one copy of a `per_channel` subgraph. A single channel goes to all copies.
class Pick final : public Phased<Pick> {
 public:
  Pick(std::size_t channel, std::size_t channels) : channel_(channel), channels_(channels) {}

  void check() const override {
    if (in.width() == 1 || in.width() == channels_) return;
    refuse(in.where,
           "this input has width {}, but the subgraph is built for {} channels; give it "
           "that width, or width 1",
           in.width(), channels_);
  }

  void predict(std::size_t n) { out[n][0] = in[n][std::min(channel_, in[n].size() - 1)]; }

  [[nodiscard]] std::optional<Copy> copy_of(std::size_t /*channel*/) const override {
    return Copy{&in, std::min(channel_, in.width() - 1)};
  }

 private:
  Input in{this, "in", ""};
  Output out{this, "out", "", 1};
  std::size_t channel_;
  std::size_t channels_;
};

/// Stands for the outputs of all copies of a `per_channel` subgraph while their number is sought.
class Tile final : public Phased<Tile> {
  Input in{this, "in", ""};
  Input channels{this, "channels", "", {.phase = Phase::second}};
  Output out{
      this, "out", "", [this] { return in.width() * channels.width(); }, {.on_demand = true}};
};

}  // namespace foreflow
