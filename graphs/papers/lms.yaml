# Mandic and Chambers, "Toward an Optimal PRNN-Based Nonlinear Predictor", 1999.
description: The linear LMS predictor of Table I.
params:
  input: ../../data/speech/sense_and_sensibility_1.wav
  peak: 1  # of the input; the papers scale each clip by its own range
  order: 12  # ours
  step: 0.2  # ours
nodes:
  speech: {type: audio_in, path: $input, channel: 1}
  scaled: {type: gain, in: speech, divisor: $peak}
  filter: {type: lms, in: scaled, order: $order, step: $step, scaling: none}
  restored: {type: gain, in: filter, factor: $peak}
  score: {type: metrics, target: speech, prediction: restored, error_power: variance}
