#pragma once

#include "framework/learn/trainable.hpp"

namespace foreflow::jobs {

/// The power of a lesson's errors before they are corrected.
double mean_power(std::span<const Lesson::Target> targets);

/// The derivative of the loss by each guess, for some frames of a lesson whose `mean_power` is
/// `usual_power`. The loss is the logarithm of each segment's error power, plus the negative
/// log-likelihood of the errors; docs/training.md has the equation.
void loss_slopes(std::span<const Lesson::Target> targets, std::span<const Guess> guesses,
                 double usual_power, std::span<Guess> slopes);

/// What the corrections gain on a whole lesson, in dB: the mean of the plain and segmental figures.
/// Missing if there are no errors to correct.
double added_gain(std::span<const Lesson::Target> targets, std::span<const Guess> guesses);

}  // namespace foreflow::jobs
