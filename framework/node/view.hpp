#pragma once

#include <variant>

#include "framework/node/curve.hpp"
#include "framework/node/port.hpp"

/// What a node's ports mean, so that a page can plot them. The node only points at them; whoever
/// shows the page records them. A port that is null or not wired is left out.
namespace foreflow::views {

/// A signal, and a prediction or a reconstruction of it.
struct Estimate {
  const Input* signal;
  const Input* estimate;
  const Curve* score;
  /// Whether the score takes the power of each about its mean.
  bool centres_signal = true;
  bool centres_error = false;
};

/// A signal before and after something was taken out of it.
struct Cancelling {
  const Input* reference;
  const Input* before;
  const Input* after;
  const Curve* score;
};

/// Moments of note in a series.
struct Events {
  const Output* flag;   ///< 1 where one begins
  const Output* score;  ///< which raises one above `threshold`
  double threshold;
  const Input* series;
  const Input* expected = nullptr;
  const Output* length = nullptr;  ///< of the event that is going on, so far
  const Output* cause = nullptr;   ///< its place in `causes`, from 1
  std::vector<std::string> causes{};
};

/// Channel h of each output is for h frames after the present one of `series`.
struct Forecast {
  const Input* series;
  const Output* centre;
  const Output* lower;
  const Output* upper;
  double level;
};

/// Such forecasts, beside what came of them. The node's traces have its figures by `ahead`.
struct Backtest {
  const Input* series;
  const Input* centre;
  const Input* lower;
  const Input* upper;
  std::size_t skip;  ///< frames before the first forecast that counts
};

using View = std::variant<std::monostate, Estimate, Cancelling, Events, Forecast, Backtest>;

}  // namespace foreflow::views
