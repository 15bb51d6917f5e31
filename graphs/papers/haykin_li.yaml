# Mandic and Chambers, "Toward an Optimal PRNN-Based Nonlinear Predictor", 1999.
description: SG + LMS, Haykin and Li's predictor, a PRNN that feeds an LMS filter.
params:
  input: ../../data/speech/sense_and_sensibility_1.wav
  peak: 1  # of the input; the papers scale each clip by its own range
  step: 0.14  # twice the paper's eta
  order: 12  # ours
  lms_step: 0.2  # ours
nodes:
  speech: {type: audio_in, path: $input, channel: 1}
  scaled: {type: gain, in: speech, factor: 0.5, divisor: $peak, offset: 0.5}  # into (0, 1)
  network:
    type: prnn
    in: scaled
    scaling: none
    activation: logistic
    modules: 5
    neurons: 2
    order: 4
    emphasis: 0.9
    trainer: sg
    step: $step
    pretrain_samples: 300
    pretrain_epochs: 200
  centred: {type: gain, in: network, factor: 2, offset: -1}
  truth: {type: gain, in: speech, divisor: $peak}
  filter: {type: lms, in: centred, target: truth, order: $order, step: $lms_step, scaling: none}
  restored: {type: gain, in: filter, factor: $peak}
  score: {type: metrics, target: speech, prediction: restored, error_power: variance}
