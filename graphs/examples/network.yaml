description: Takes 16-bit samples on one TCP port, and sends their prediction error from another.
params:
  listen: 9000
  send: 9001
nodes:
  received:  {type: tcp_in, port: $listen, format: s16, rate: 16000}
  predictor: {type: speech_fast, in: received}
  score:     {type: metrics, target: received, prediction: predictor}
  sent:      {type: tcp_out, in: predictor.error, port: $send, format: s16}
