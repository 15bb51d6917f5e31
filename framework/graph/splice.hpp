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

/// Hands one copy of a `per_channel` subgraph up to eight other channels, the nearest first. If
/// there are none, it gives one channel of missing values.
class Others final : public Phased<Others> {
 public:
  Others(std::size_t channel, std::size_t channels) : channel_(channel) {
    out.options.absent = channels == 1;
  }

  void predict(std::size_t n) {
    const std::span<const double> frame = in[n];
    for (std::size_t i = 0; i < out.width; ++i)
      out[n][i] = frame.size() == 1 ? missing : frame[other(i)];
  }

  [[nodiscard]] Demand demand() const override { return {static_cast<double>(out.width)}; }
  [[nodiscard]] std::optional<Copy> copy_of(std::size_t i) const override {
    return in.width() == 1 ? std::nullopt : std::optional(Copy{&in, other(i)});
  }

 private:
  /// Below and above by turns, and then the rest of the longer side.
  [[nodiscard]] std::size_t other(std::size_t i) const {
    const std::size_t above = in.parts.front().width - 1 - channel_;
    if (i >= 2 * channel_) return i + 1;
    if (i >= 2 * above) return channel_ + above - i - 1;
    return i % 2 == 0 ? channel_ - 1 - (i / 2) : channel_ + 1 + (i / 2);
  }

  Input in{this, "in", ""};
  Output out{this, "out", "", [this] { return std::clamp<std::size_t>(in.width() - 1, 1, 8); }};
  std::size_t channel_;
};

/// Stands for the outputs of all copies of a `per_channel` subgraph while their number is sought.
class Tile final : public Phased<Tile> {
  Input in{this, "in", ""};
  Input channels{this, "channels", "", {.phase = Phase::second}};
  Output out{
      this, "out", "", [this] { return in.width() * channels.width(); }, {.on_demand = true}};
};

}  // namespace foreflow
