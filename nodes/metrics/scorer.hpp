#pragma once

#include "framework/learn/code_length.hpp"
#include "framework/learn/score.hpp"
#include "framework/node/node.hpp"

namespace foreflow {

/// Compares a target with an estimate of it.
class Scorer : public Phased<Scorer> {
 public:
  /// `figure` names the ratio in the summary.
  Scorer(std::string_view port, std::string_view help, dsp::Score::Power power, std::string figure)
      : estimate(this, port, help), power_(power), figure_(std::move(figure)) {}

  void check() const final { require_same_width(estimate, target); }
  void prepare() final;
  void predict(std::size_t n) { score(n, n + 1); }
  void run(std::size_t frames) final { score(0, frames); }
  void report(Report& report) final;
  [[nodiscard]] views::View view() const final {
    using enum dsp::Score::Power;
    return views::Estimate{&target, &estimate, &curve_, power_ == variance,
                           error_power() == variance};
  }

  [[nodiscard]] Role role() const final { return Role::sink; }
  [[nodiscard]] bool faces_outward() const final { return false; }
  [[nodiscard]] Demand demand() const final {
    return {(counts_bits() ? 4 : 1.5) * static_cast<double>(target.width()), 2e4};
  }

 protected:
  [[nodiscard]] virtual dsp::Score::Power error_power() const {
    return dsp::Score::Power::mean_square;
  }
  [[nodiscard]] virtual bool counts_bits() const { return false; }
  Input target{this, "target", "The true signal. The powers of several channels are summed."};
  Input estimate;

 private:
  void score(std::size_t begin, std::size_t end);
  /// The estimates of a frame, but missing for a channel that has only just had its first value.
  const double* without_late(std::size_t n, bool counts);

  Output out{this, "out", "The ratio so far, in dB.", 1, {.on_demand = true}};
  Length skip{this,
              "skip",
              "Frames left unscored in each channel, from the first whose target is not missing.",
              {.preset = "0"}};
  dsp::Score::Power power_;
  std::string figure_;
  dsp::Score score_;
  dsp::CodeLength code_length_;
  Curve curve_;
  std::size_t frames_ = 0;
  std::vector<std::size_t>
      late_;  ///< frames yet to skip, of each channel that started after the others
  std::vector<double> masked_;
  std::size_t spared_ = 0;  ///< samples that were skipped so
};

}  // namespace foreflow
