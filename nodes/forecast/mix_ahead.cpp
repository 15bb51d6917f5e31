#include "nodes/forecast/jury.hpp"
#include "nodes/forecast/series_node.hpp"

namespace foreflow {
namespace {

class MixAhead final : public Phased<MixAhead> {
 public:
  void check() const override {
    require_one_channel(in);
    if (std::ranges::any_of(forecasts.parts,
                            [&](const auto& part) { return part.width != out.width; }))
      refuse(forecasts.where, "these forecasts reach differently far; give them the same 'ahead'");
    if (priors.given() && priors->size() != forecasts.parts.size())
      refuse(priors.where(), "'priors' needs one number for each of the 'forecasts'");
  }

  [[nodiscard]] Demand demand() const override {
    return {30 + (10 * static_cast<double>(out.width)),
            Horizons::records(out.width, each_horizon) * static_cast<double>(rivals())};
  }

  void prepare() override {
    jury_ = Jury(out.width, each_horizon, rivals());
    priors_.assign(rivals(), 0);
    for (std::size_t i = 0; i < forecasts.parts.size(); ++i)
      priors_[i] = priors.given() ? (*priors)[i] : 1;
  }

  void predict(std::size_t n) {
    const std::span<const Input::Part> parts = forecasts.parts;
    jury_.judge(in[n][0], static_cast<double>(memory));
    jury_.deliberate(severity);
    for (std::size_t k = 0; k < jury_.horizons().size(); ++k) {
      const auto [first, last, learned] = jury_.horizons()[k];
      // A forecast that is missing, or that only fills the row, counts as the first.
      const auto forecast = [&](std::size_t i, std::size_t h) {
        return parts[i < parts.size() && !is_missing(parts[i][n][h - 1]) ? i : 0][n][h - 1];
      };
      const std::span<const double> weights = jury_.weights(k, priors_);
      for (std::size_t h = first; h <= last; ++h) {
        double offset = 0;
        for (std::size_t i = 1; i < parts.size(); ++i)
          offset += weights[i] * (forecast(i, h) - forecast(0, h));
        out[n][h - 1] = forecast(0, h) + offset;
      }
      const std::span<double> record = jury_.forecasts(k);
      for (std::size_t i = 0; i < record.size(); ++i) record[i] = forecast(i, learned);
      if (is_missing(in[n][0])) record[0] = missing;
    }
  }

  void state(Archive& archive) override { jury_.state(archive); }

 private:
  static constexpr std::size_t each_horizon = 4;
  /// Searched on the tuning series of docs/forecasting.md.
  static constexpr Jury::Severity severity{.own = 0.5, .all = 0.4, .first = 0.05};

  [[nodiscard]] std::size_t rivals() const {
    return (forecasts.parts.size() + Jury::lanes - 1) / Jury::lanes * Jury::lanes;
  }

  Input in{this, "in", "The series; one channel."};
  Input forecasts{this, "forecasts", "A list of forecasts of it.", {.apart = true}};
  Output out{this, "out", forecast_help, [this] { return forecasts.parts.front().width; }};
  Numbers priors{this,
                 "priors",
                 "What each counts for, before there is evidence. By default, the same.",
                 {.min = 1e-6, .max = 1e6}};
  Length memory{this,
                "memory",
                "Over how long their errors are measured.",
                {.preset = "400", .min = 2, .meaning = meanings::order}};
  Jury jury_;
  std::vector<double> priors_;
};

const Registration<MixAhead> registration{
    "mix_ahead", "Forecasting",
    "Averages forecasts, trusting those that have been right at each horizon."};

}  // namespace
}  // namespace foreflow
