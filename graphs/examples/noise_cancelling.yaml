description: Removes noise from speech, given a second microphone that hears only the noise.
params:
  input: ../../data/speech/sense_and_sensibility_1.wav
  output: cleaned.wav
nodes:
  speech: {type: audio_in, path: $input}

  # The simulated scene.
  noise:      {type: signal, shape: noise, amplitude: 0.1}
  path:       {type: fir, in: noise, weights: [0, 0.8, 0.4, -0.3, 0.2, 0.1]}
  microphone: {type: add, in: [speech, path]}

  canceller: {type: canceller, microphone: microphone, reference: noise, order: 32, step: 0.01}
  cleaned:   {type: audio_out, in: canceller.cleaned, path: $output}
  before:    {type: snr, target: speech, estimate: microphone, skip: 1s}
  after:     {type: snr, target: speech, estimate: canceller.cleaned, skip: 1s}
