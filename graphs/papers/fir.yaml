# Soraghan, Hussain and Shim, "Real-time Speech Modeling using Computationally Efficient Locally
# Recurrent Neural Networks (CERNs)".
description: The 20-tap FIR predictor of Table 1.
params:
  input: ../../data/speech/sense_and_sensibility_1.wav
  peak: 1  # of the input; the papers scale each clip by its own range
  step: 0.2  # ours
nodes:
  speech: {type: audio_in, path: $input, channel: 1}
  scaled: {type: gain, in: speech, divisor: $peak}
  filter: {type: lms, in: scaled, order: 20, step: $step, scaling: none}
  restored: {type: gain, in: filter, factor: $peak}
  score: {type: metrics, target: speech, prediction: restored, error_power: variance}
