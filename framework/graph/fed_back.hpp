#pragma once

#include <algorithm>

#include "framework/node/node.hpp"

namespace foreflow {

/// Stands in for the input of a predictor that forecasts: it hands back each prediction, kept
/// within reach of the data.
class FedBack final : public Phased<FedBack> {
 public:
  struct Reach {
    double low = -limits::magnitude;
    double high = limits::magnitude;
    double trend = 0;  ///< The bound that it points to moves by this much in each frame.
  };

  void check() const override {
    if (prediction.width() != clock.width())
      refuse({}, "only a graph that predicts its one input can forecast");
  }
  void prepare() override { reaches.assign(out.width, {}); }

  void predict(std::size_t n) {
    for (std::size_t c = 0; c < out.width; ++c) {
      Reach& reach = reaches[c];
      (reach.trend > 0 ? reach.high : reach.low) += reach.trend;
      *next++ = out[n][c] = std::clamp(prediction[n][c], reach.low, reach.high);
    }
  }

  std::vector<Reach> reaches;
  double* next = nullptr;  ///< where the forecast goes

 private:
  Input clock{this, "clock", ""};
  Input prediction{this, "prediction", ""};
  Output out{this, "out", "", clock};
};

}  // namespace foreflow
