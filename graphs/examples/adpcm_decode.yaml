description: Rebuilds the sound from the codes of adpcm_encode.yaml alone.
params:
  codes: ../../data/adpcm_codes.csv
  rate: 16000  # of the sound that was encoded
  output: decoded.wav
  bits: 4
  predictor: speech_fast
nodes:
  code:      {type: codes_in, path: $codes, rate: $rate, predictor: $predictor, bits: $bits}
  residual:  {type: dequantiser, in: code, bits: $bits}
  check:     {type: codes_check, in: decoded, from: code}
  predictor: {type: $predictor, in: decoded}
  decoded:   {type: add, in: [predictor, residual]}
  sound:     {type: audio_out, in: decoded, path: $output, format: s16}
