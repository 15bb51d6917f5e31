description: The most accurate predictor for series below audio rates, linear or not.
per_channel: true
inputs: [in]
outputs: {out: safe, error: safe.error, weights: blend.weights}
nodes:
  # The models are spared the rare spike or jump, which would mislead them for long.
  steady: {type: jumps, in: in}

  # Linear models of the values. `calm` hardly leaves the mean, which is right for noise.
  calm:   {type: kalman, in: steady, order: 1, forgetting: 0.999, drift: 0, regularization: 1e4, max_variance: 1e-4}
  short:  {type: kalman, in: steady, order: 3, forgetting: 0.999, drift: 0, regularization: 3, max_variance: 1e6}
  medium: {type: kalman, in: steady, order: 20, forgetting: 0.998, drift: 0, regularization: 16, max_variance: 1e6,
           error_memory: 10}
  quick:  {type: kalman, in: steady, order: 16, forgetting: 0.99, drift: 0, regularization: 16}

  # A delay would hold the last value through a gap.
  whole:  {type: fill, in: steady, with: quick}

  # Linear models of the changes, for trends and seasons.
  last:   {type: delay, in: whole}
  trend:  {type: kalman, in: steady, base: last, order: 2, forgetting: 0.995, drift: 1e-5, regularization: 4}
  cycle:  {type: kalman, in: steady, base: last, order: 28, forgetting: 0.999, drift: 0, regularization: 10,
           max_variance: 1e6, error_memory: 100}
  season: {type: kalman, in: steady, base: last, order: 56, forgetting: 0.9995, drift: 0, regularization: 300}

  # Nonlinear models, from few terms that learn fast to many that learn well.
  near:     {type: delay_line, in: whole, taps: 3}
  products: {type: volterra, in: near, degree: 3}
  cubic:    {type: iir_combiner, in: products, target: steady, feedback: 0, regularization: 0.05}
  four:     {type: delay_line, in: whole, taps: 4}
  terms:    {type: fenn, in: four}
  cern:     {type: iir_combiner, in: terms, target: steady}
  ripples:  {type: fourier, in: near, waves: 24, width: 1.2}
  local:    {type: iir_combiner, in: ripples, target: steady, feedback: 0, regularization: 0.05}
  far:      {type: delay_line, in: whole, taps: 10}
  waves:    {type: fourier, in: far, waves: 120, decay: 0.9, width: 1}
  kernel:   {type: iir_combiner, in: waves, target: steady, feedback: 0, regularization: 0.002, forgetting: 0.9997}

  # Long cycles, as in `forecaster`.
  seasons:   {type: seasons, in: steady, period: search, longest: 680}
  smoothed:  {type: smoothers, in: steady, periods: seasons, longest: 680}
  corrected: {type: direct, in: steady, base: smoothed, periods: seasons, longest: 680}
  seasonal:  {type: delay, in: corrected}

  blend:
    type: mix
    in: [last, calm, short, medium, quick, trend, cycle, season, cubic, cern, local, kernel, seasonal]
    target: steady
    memory: 100
    sharpness: 8
  stack:
    type: stack
    in: [blend, short, medium, trend, cycle, season, cubic, cern, local, kernel, seasonal]
    target: steady
    recall: 1
    forgetting: 0.998
    drift: 1e-6
    regularization: 300
    error_memory: 10
  best: {type: mix, in: [blend, stack], target: steady, memory: 600, sharpness: 10}

  offset:   {type: delay, in: steady.offset}
  restored: {type: add, in: [best, offset]}
  safe:     {type: restrain, in: in, base: restored}
