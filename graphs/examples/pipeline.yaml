description: Five PRNN modules with weights of their own, as a pipeline that can span threads.
params:
  input: ../../data/speech/sense_and_sensibility_1.wav
nodes:
  speech: {type: audio_in, path: $input}
  m5:     {type: prnn_module, in: speech, lag: 4}
  m4:     {type: prnn_module, in: speech, lag: 3, upstream: m5}
  m3:     {type: prnn_module, in: speech, lag: 2, upstream: m4}
  m2:     {type: prnn_module, in: speech, lag: 1, upstream: m3}
  m1:     {type: prnn_module, in: speech, lag: 0, upstream: m2}
  score:  {type: metrics, target: speech, prediction: m1}
