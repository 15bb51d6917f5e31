# Soraghan, Hussain and Shim, "Real-time Speech Modeling using Computationally Efficient Locally
# Recurrent Neural Networks (CERNs)".
description: A MIMO CERN that predicts two channels, each with its own feedback order.
params:
  first: ../../data/speech/sense_and_sensibility_1.wav
  second: ../../data/speech/sense_and_sensibility_2.wav
nodes:
  a: {type: audio_in, path: $first, channel: 1}
  b: {type: audio_in, path: $second, channel: 1}
  # Two microphones that each hear both voices.
  near: {type: add, in: [a, b]}
  far: {type: subtract, in: [a, b]}
  past: {type: delay_line, in: [near, far], taps: 2}
  terms: {type: fenn, in: past}
  combiner: {type: iir_combiner, in: terms, target: [near, far], feedback: [1, 2]}
  score: {type: metrics, target: [near, far], prediction: combiner, error_power: variance}
