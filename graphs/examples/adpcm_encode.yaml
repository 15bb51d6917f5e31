description: ADPCM. The predictor sees only what the decoder will have, so the two stay in step.
params:
  input: ../../data/speech/sense_and_sensibility_1.wav
  codes: codes.csv
  output: encoded.wav  # what the decoder will produce
  bits: 4
  predictor: speech_fast
nodes:
  speech:    {type: audio_in, path: $input, channel: 1}
  predictor: {type: $predictor, in: decoded}
  residual:  {type: subtract, in: [speech, predictor]}
  code:      {type: quantiser, in: residual, bits: $bits}
  decoded:   {type: add, in: [predictor, code.value]}
  quality:   {type: snr, target: speech, estimate: decoded}
  codes:     {type: codes_out, in: code, decoded: decoded, path: $codes, predictor: $predictor, bits: $bits}
  sound:     {type: audio_out, in: decoded, path: $output, format: s16}
