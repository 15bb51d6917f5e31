description: The best PRNN chain that we found. It is ours, not the paper's.
params:
  input: ../../data/speech/sense_and_sensibility_1.wav
  peak: 1  # unused: every node here follows the level by itself
nodes:
  speech: {type: audio_in, path: $input, channel: 1}
  network: {type: prnn, in: speech, order: 16}
  filter: {type: kalman, in: speech, base: network, order: 24}
  score: {type: metrics, target: speech, prediction: filter}
