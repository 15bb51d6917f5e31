#pragma once

#include <algorithm>

#include "framework/learn/scaling.hpp"
#include "nodes/cern/expander_model.hpp"

namespace foreflow {

/// The functional expander of a CERN: turns each frame into a wider one of fixed nonlinear
/// functions.
class Expander : public Phased<Expander> {
 public:
  void prepare() override {
    normaliser_ = dsp::make_normaliser(in.width(), scaling.memory(), amplitude());
  }

  void predict(std::size_t n) {
    if (std::ranges::any_of(in[n], is_missing)) {
      std::ranges::fill(out[n], missing);
    } else {
      expand(scaling.is_on() ? (*normaliser_)(in[n]) : in[n], out[n].data());
    }
  }

  void configure() final { out.options.normalised = scaling.is_on(); }
  void state(Archive& archive) final {
    if (scaling.is_on()) normaliser_->state(archive);
  }
  [[nodiscard]] Demand demand() const override {
    const auto width = static_cast<double>(out.width);
    return {(20 * static_cast<double>(in.width())) + width, 2 * width};
  }

 protected:
  [[nodiscard]] virtual std::size_t terms(std::size_t inputs) const = 0;
  virtual void expand(std::span<const double> x, double* term) = 0;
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
  Scaling scaling{this, Scaling::Model::nonlinear};
  Number amplitude_{this,
                    "amplitude",
                    "The standard deviation to which `scaling` brings each input.",
                    {.preset = "0.5", .min = 1e-6, .max = 100, .meaning = meanings::amplitude}};
  std::unique_ptr<dsp::Normaliser> normaliser_;
};

}  // namespace foreflow
