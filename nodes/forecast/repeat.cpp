#include "framework/learn/ring.hpp"
#include "nodes/forecast/series_node.hpp"

namespace foreflow {
namespace {

class Repeat final : public SeriesNode<Repeat> {
 public:
  [[nodiscard]] Demand demand() const override {
    return {5 + static_cast<double>(out.width), static_cast<double>(longest)};
  }
  void prepare() override { past_ = dsp::Ring(longest); }

  void predict(std::size_t n) {
    const Periods now = periods_at(periods, n);
    const bool longer = cycle.as<bool>();
    const std::size_t wanted = longer ? now.longer : now.shorter;
    const auto period = [&] { return wanted <= past_.size() ? wanted : 1; };
    if (!is_missing(in[n][0])) {
      past_.push(in[n][0]);
    } else if (past_.size() > 0) {
      past_.push(past_[period() - 1]);
    }
    const std::size_t length = period();
    const bool known = past_.size() > 0 && (length > 1 || !longer);
    std::size_t age = 0;
    for (double& forecast : out[n]) {
      age = age == 0 ? length - 1 : age - 1;
      forecast = known ? past_[age] : missing;
    }
  }

  void state(Archive& archive) override { archive.part("past", past_); }

 private:
  Input periods{this,
                "periods",
                "The output of `seasons`. Without it, the last value is repeated.",
                {.optional = true}};
  Output out{this, "out", forecast_help, [this] { return frames_of(ahead, limits::stream_width); }};
  Text ahead{this, "ahead", ahead_help, {.preset = "1"}};
  Choice cycle{this,
               "cycle",
               "Which of the two periods. While there is no longer one, its forecast is missing.",
               {"shorter", "longer"}};
  dsp::Ring past_;
};

const Registration<Repeat> registration{"repeat", "Forecasting",
                                        "Forecasts that the last cycle will be repeated."};

}  // namespace
}  // namespace foreflow
