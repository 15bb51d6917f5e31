description: The most accurate predictor for series below audio rates, linear or not.
per_channel: true
inputs: [in]
outputs: {out: best, error: best.error, weights: best.weights}
nodes:
  short:  {type: kalman, in: in, order: 4, drift: 0, regularization: 1}
  best:   {type: mix, in: [short], target: in}
