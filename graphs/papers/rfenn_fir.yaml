# Soraghan, Hussain and Shim, "Real-time Speech Modeling using Computationally Efficient Locally
# Recurrent Neural Networks (CERNs)".
description: The recurrent FENN feeding a 16-tap LMS filter.
params:
  input: ../../data/speech/sense_and_sensibility_1.wav
  peak: 1  # of the input; the papers scale each clip by its own range
  trainer: sg  # ours; the paper offers gauss_newton too
  step: 0.05  # ours
  lms_step: 0.2  # ours
nodes:
  speech: {type: audio_in, path: $input, channel: 1}
  scaled: {type: gain, in: speech, divisor: $peak}
  past: {type: delay_line, in: scaled, taps: 2}
  terms: {type: fenn, in: past, scaling: none}
  combiner:
    type: iir_combiner
    in: terms
    target: scaled
    scaling: none
    feedback: 1
    trainer: $trainer
    step: $step
  filter: {type: lms, in: combiner, target: scaled, order: 16, step: $lms_step, scaling: none}
  restored: {type: gain, in: filter, factor: $peak}
  score: {type: metrics, target: speech, prediction: restored, error_power: variance}
