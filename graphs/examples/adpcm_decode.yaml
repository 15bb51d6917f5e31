description: Rebuilds the sound from the codes of adpcm_encode.yaml alone.
params:
  codes: ../../data/adpcm_codes.csv
  rate: 16000  # of the sound that was encoded
  output: decoded.wav
  bits: 4
  predictor: speech_fast
nodes:
  code:      {type: csv_in, path: $codes, rate: $rate}
  residual:  {type: dequantiser, in: code, bits: $bits}
  predictor: {type: $predictor, in: decoded}
  decoded:   {type: add, in: [predictor, residual]}
  sound:     {type: audio_out, in: decoded, path: $output, format: s16}
