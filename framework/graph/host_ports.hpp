#pragma once

#include <algorithm>
#include <variant>

#include "framework/node/node.hpp"

namespace foreflow {

/// One of the `inputs` of a subgraph that is loaded by itself, to be fed by the calling program.
class HostInput final : public Source {
 public:
  HostInput(std::size_t channels, double rate) : channels_(channels), rate_(rate) {}

  std::optional<std::size_t> read(std::span<double> samples) override {
    std::visit(
        [samples](auto& from) {
          std::transform(from, from + samples.size(), samples.begin(), admit);
          from += samples.size();
        },
        next);
    return samples.size() / channels_;
  }

  [[nodiscard]] double own_rate() const override { return rate_; }
  [[nodiscard]] Supply supply() const override { return Supply::endless; }

  std::variant<const double*, const float*> next;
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
    std::visit(
        [from = in.data(), count = frames * in.width()]<class Sample>(Sample*& to) {
          if (!to) return;
          to = std::transform(from, from + count, to,
                              [](double x) { return static_cast<Sample>(x); });
        },
        next);
  }

  std::string port;
  std::variant<double*, float*> next;
  Input in{this, "in", ""};
};

}  // namespace foreflow
