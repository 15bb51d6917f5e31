description: The best PRNN chain that we found. It is ours, not the paper's.
params:
  input: ../../data/speech/sense_and_sensibility_1.wav
  peak: 1  # unused: every node here follows the level by itself
nodes:
  speech: {type: audio_in, path: $input, channel: 1}
  network: {type: prnn, in: speech, order: 16}
  linear: {type: kalman, in: speech, order: 24, forgetting: 0.99975, drift: 0, regularization: 100}
  both: {type: mix, in: [network, linear], target: speech, memory: 30}
  pitch: {type: match, in: speech, base: both, window: 1.7ms}
  stack: {type: stack, in: [both, pitch, network, linear], target: speech, recall: 2, forgetting: 1}
  score: {type: metrics, target: speech, prediction: stack, error_power: variance}
