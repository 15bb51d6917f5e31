description: Records the microphone, and what a pipeline of PRNN modules cannot predict of it.
params:
  output: recording.wav
  residual: residual.wav
  rate: 16000
nodes:
  mic:   {type: microphone, rate: $rate}
  m5:    {type: prnn_module, in: mic, lag: 4}
  m4:    {type: prnn_module, in: mic, lag: 3, upstream: m5}
  m3:    {type: prnn_module, in: mic, lag: 2, upstream: m4}
  m2:    {type: prnn_module, in: mic, lag: 1, upstream: m3}
  m1:    {type: prnn_module, in: mic, lag: 0, upstream: m2}
  score: {type: metrics, target: mic, prediction: m1}
  sound: {type: audio_out, in: mic, path: $output}
  rest:  {type: audio_out, in: m1.error, path: $residual}
