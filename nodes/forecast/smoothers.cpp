#include "nodes/forecast/bank.hpp"

namespace foreflow {
namespace {

class Smoothers final : public SeriesNode<Smoothers> {
 public:
  [[nodiscard]] Demand demand() const override {
    return {400 + (60 * static_cast<double>(out.width)),
            Bank::numbers(out.width, longest) + static_cast<double>(history())};
  }

  void prepare() override {
    bank_ = std::make_unique<Bank>(out.width, longest);
    past_ = dsp::Ring(history());
    positive_ = 1;
  }

  void predict(std::size_t n) {
    const double value = in[n][0];
    if (value < 0) positive_ = 0;
    const Periods now = periods_at(periods, n);
    if (!bank_->suits(now, positive_ != 0)) relearn(now);
    past_.push(value);
    bank_->update(value);
    bank_->forecast(out[n]);
  }

  void state(Archive& archive) override {
    archive.part("bank", *bank_);
    archive.part("past", past_);
    archive("positive", positive_);
  }

 private:
  /// A cycle that is found late is thus known as well as if it had been given from the start.
  void relearn(Periods now) {
    bank_->restart(now, positive_ != 0);
    for (std::size_t age = past_.size(); age-- > 0;) bank_->update(past_[age]);
  }

  Input periods{this, "periods", periods_help, {.optional = true}};
  Output out{this, "out", forecast_help, [this] { return frames_of(ahead, limits::stream_width); }};
  Text ahead{this, "ahead", ahead_help, {.preset = "1"}};

  std::unique_ptr<Bank> bank_;
  dsp::Ring past_;
  double positive_ = 1;
};

const Registration<Smoothers> registration{"smoothers", "Forecasting",
                                           "Forecasts with a bank of seasonal indices and "
                                           "exponential smoothers, weighed by their errors at "
                                           "each horizon."};

}  // namespace
}  // namespace foreflow
