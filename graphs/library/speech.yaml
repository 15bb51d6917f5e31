description: The most accurate predictor for speech, and for other audio below 32 kHz.
params:
  weights: audio1  # or a file from `foreflow train`
per_channel: true
inputs: [in]
outputs: {out: best, error: best.error, scale: network.scale, weights: stack.weights}
nodes:
  # The spectral envelope: linear predictors from slow to quick, and what the other channels tell.
  slow:     {type: kalman, in: in, order: 40, forgetting: 0.99975, drift: 0, regularization: 100, error_memory: 0}
  joint:    {type: cross, in: in.others, target: in, base: slow, reach: 50ms, forgetting: 0.997, drift: 0,
             regularization: 1, max_variance: 1e6, error_memory: 0}
  medium:   {type: kalman, in: in, order: 24, forgetting: 0.998, drift: 0, regularization: 100, error_memory: 100}
  quick:    {type: kalman, in: in, order: 16, forgetting: 0.9667, drift: 0, regularization: 100, error_memory: 0.6}
  tracker:  {type: kalman, in: in, base: joint, order: 24, forgetting: 0.99667, drift: 5e-4, leakage: 5e-4, error_memory: 0}
  formants: {type: mix, in: [joint, medium, quick, tracker], target: in, memory: 80}

  # What that leaves repeats at the pitch period.
  pulse:    {type: match, in: in, base: formants, window: 1.2ms, level_memory: 0.35ms, grid: 32000}
  shape:    {type: match, in: in, base: formants, key: signal, window: 2.4ms, level_memory: 20ms,
             sharpness: 32, threshold: 0.8}
  detail:   {type: match, in: in, base: shape, window: 2ms, level_memory: 0.35ms}

  # The other way round: the pitch first, then the envelope of what is left.
  pitch:    {type: match, in: in, base: joint, window: 2.4ms, level_memory: 3ms, sharpness: 16}
  envelope: {type: kalman, in: in, base: pitch, order: 16, forgetting: 1, drift: 1.3e-3, leakage: 0.0077, error_memory: 2}
  echo:     {type: match, in: in, base: envelope, key: signal, window: 1ms, level_memory: 20ms,
             sharpness: 32, threshold: 0.8}

  # Least squares make one prediction of those, and the network corrects it from them all.
  stack:
    type: stack
    in: [formants, pulse, shape, detail, echo, envelope, joint, quick, tracker, medium]
    target: in
    recall: 3
    forgetting: 1
    drift: 4e-5
    leakage: 2e-4
    error_memory: 30
  polish:   {type: kalman, in: in, base: stack, order: 16, forgetting: 1, drift: 2e-6, leakage: 6e-4, error_memory: 140}
  network:
    type: trained_prnn
    in: [polish, stack, formants, pulse, shape, detail, pitch, envelope, echo, tracker, quick, medium, joint]
    target: in
    weights: $weights
  best:     {type: conceal, in: in, base: network}
