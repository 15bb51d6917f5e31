#pragma once

#include <algorithm>

#include "framework/node/node.hpp"

namespace foreflow {

/// One of the `inputs` of a subgraph that is loaded by itself, to be fed by the calling program.
class HostInput final : public Source {
 public:
  HostInput(std::size_t channels, double rate) : channels_(channels), rate_(rate) {}

  std::optional<std::size_t> read(std::span<double> samples) override {
    std::transform(next, next + samples.size(), samples.begin(), admit);
    next += samples.size();
    return samples.size() / channels_;
  }

  [[nodiscard]] double own_rate() const override { return rate_; }
  [[nodiscard]] Supply supply() const override { return Supply::endless; }

  const double* next = nullptr;
  Output out{this, "out", "", [this] { return channels_; }};

 private:
  std::size_t channels_;
  double rate_;
};

/// Likewise one of its `outputs`. Frames are dropped while `next` is null.
class HostOutput final : public Sink {
 public:
  explicit HostOutput(std::string name) : port(std::move(name)) {}

  void run(std::size_t frames) override {
    if (next) next = std::copy_n(in.data(), frames * in.width(), next);
  }

  std::string port;
  double* next = nullptr;
  Input in{this, "in", ""};
};

}  // namespace foreflow
