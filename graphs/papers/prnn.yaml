# Mandic and Chambers, "Toward an Optimal PRNN-Based Nonlinear Predictor", 1999.
description: The PRNN with an emphasis factor, trained by stochastic gradient.
params:
  input: ../../data/speech/sense_and_sensibility_1.wav
  peak: 1  # of the input; the papers scale each clip by its own range
  modules: 5
  emphasis: 1.1
  step: 0.14  # twice the paper's eta
nodes:
  speech: {type: audio_in, path: $input, channel: 1}
  scaled: {type: gain, in: speech, factor: 0.5, divisor: $peak, offset: 0.5}  # into (0, 1)
  network:
    type: prnn
    in: scaled
    scaling: none
    activation: logistic
    modules: $modules
    neurons: 2
    order: 4
    emphasis: $emphasis
    trainer: sg
    step: $step
    pretrain_samples: 300
    pretrain_epochs: 200
  centred: {type: gain, in: network, factor: 2, offset: -1}
  restored: {type: gain, in: centred, factor: $peak}
  score: {type: metrics, target: speech, prediction: restored, error_power: variance}
