description: What `lossless1` is from 4 up to 32 kHz. It is most of `speech`, for one channel.
inputs: [in, reference, reference_error]  # of an earlier channel, 32 frames ahead; or missing
outputs: {out: network, scale: network.scale}
nodes:
  # The spectral envelope, and what the reference tells.
  ahead8:   {type: delay, in: reference, samples: 24}
  slow:     {type: kalman, in: in, order: 24, forgetting: 0.99975, drift: 0, regularization: 100, error_memory: 0}
  medium:   {type: lattice, in: in, reference: ahead8, order: 64, memory: 350}
  quick:    {type: kalman, in: in, order: 16, forgetting: 0.9667, drift: 0, regularization: 100, error_memory: 0.6}
  tracker:  {type: kalman, in: in, base: slow, order: 24, forgetting: 0.99667, drift: 5e-4, leakage: 5e-4, error_memory: 0}
  formants: {type: mix, in: [slow, medium, quick, tracker], target: in, memory: 80}

  # What that leaves repeats at the pitch period.
  pulse:    {type: match, in: in, base: formants, window: 1.7ms, level_memory: 1ms}

  # The other way round: the pitch first, then the envelope of what is left.
  pitch:    {type: match, in: in, base: slow, window: 2.4ms, level_memory: 3ms, sharpness: 16}
  envelope: {type: kalman, in: in, base: pitch, order: 16, forgetting: 1, drift: 1.3e-3, leakage: 0.0077, error_memory: 2}

  stack:
    type: stack
    in: [formants, pulse, envelope, slow, quick, tracker, medium]
    target: in
    recall: 1
    forgetting: 1
    drift: 4e-5
    leakage: 2e-4
    error_memory: 30
  # Repeats stand in for the stages of `speech` that saved least for their time, on the validation speech.
  network:
    type: trained_prnn
    in: [stack, stack, formants, pulse, pulse, pulse, pitch, envelope, envelope, tracker, quick, medium, slow]
    target: in
    weights: audio1
