# Soraghan, Hussain and Shim, "Real-time Speech Modeling using Computationally Efficient Locally
# Recurrent Neural Networks (CERNs)".
description: A CERN on a Volterra expansion. The paper names it without settings.
params:
  input: ../../data/speech/sense_and_sensibility_1.wav
  peak: 1  # of the input; the papers scale each clip by its own range
  trainer: sg  # ours; the paper offers gauss_newton too
  step: 0.05  # ours
nodes:
  speech: {type: audio_in, path: $input, channel: 1}
  scaled: {type: gain, in: speech, divisor: $peak}
  past: {type: delay_line, in: scaled, taps: 2}
  terms: {type: volterra, degree: 3, in: past, scaling: none}
  combiner:
    type: iir_combiner
    in: terms
    target: scaled
    scaling: none
    feedback: 1
    trainer: $trainer
    step: $step
  restored: {type: gain, in: combiner, factor: $peak}
  score: {type: metrics, target: speech, prediction: restored, error_power: variance}
