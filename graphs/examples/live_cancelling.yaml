description: Plays a file on the speaker, and records the microphone without its echo.
params:
  input: ../../data/speech/sense_and_sensibility_2.wav
  output: cleaned.wav
  rate: 16000
nodes:
  far_end:    {type: audio_in, path: $input, rate: $rate}
  speaker:    {type: speaker, in: far_end}
  microphone: {type: microphone, rate: $rate}

  canceller: {type: canceller, microphone: microphone, reference: far_end}
  cleaned:   {type: audio_out, in: canceller.cleaned, path: $output}
