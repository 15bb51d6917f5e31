description: Removes a loudspeaker's echo from a microphone. The room is simulated.
params:
  input: ../../data/speech/sense_and_sensibility_1.wav
  output: cleaned.wav
  delay: 0
nodes:
  far_end: {type: audio_in, path: $input}

  # With a real recording, replace these by  microphone: {type: audio_in, path: microphone.wav}
  travel:     {type: delay, in: far_end, samples: 20}
  room:       {type: fir, in: travel, weights: [0.6, -0.3, 0.2, 0, 0.1, -0.08, 0.05, 0, 0, 0.03]}
  hiss:       {type: signal, shape: noise, amplitude: 1e-4}
  microphone: {type: add, in: [room, hiss]}

  canceller: {type: canceller, microphone: microphone, reference: far_end, delay: $delay, skip: 1s}
  cleaned:   {type: audio_out, in: canceller.cleaned, path: $output}
