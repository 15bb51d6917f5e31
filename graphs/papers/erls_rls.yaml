# Mandic and Chambers, "Toward an Optimal PRNN-Based Nonlinear Predictor", 1999.
description: ERLS + RLS, a PRNN trained by extended RLS that feeds an RLS filter.
params:
  input: ../../data/speech/sense_and_sensibility_1.wav
  peak: 1  # of the input; the papers scale each clip by its own range
  forgetting: 0.998  # ours
  order: 12  # ours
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
    trainer: gauss_newton
    forgetting: $forgetting
    regularization: 0.01  # ours
    max_variance: 1000  # ours
    step: 0.14  # for the pre-training
    pretrain_samples: 300
    pretrain_epochs: 200
  centred: {type: gain, in: network, factor: 2, offset: -1}
  truth: {type: gain, in: speech, divisor: $peak}
  filter: {type: rls, in: centred, target: truth, order: $order, forgetting: 0.995, scaling: none}
  restored: {type: gain, in: filter, factor: $peak}
  score: {type: metrics, target: speech, prediction: restored, error_power: variance}
