description: Raises one alarm for each spike, shift, change of spread or shape, or stuck spell in a series.
params:
  sensitivity: 1
  predictor: auto
per_channel: true
inputs: [in]
outputs: {out: alarm, score: alarm.score, cause: alarm.cause, length: alarm.length, prediction: expected}
nodes:
  # A huge jump shows in the error. The other measures are spared it, or they could see nothing else.
  steady:   {type: jumps, in: in}
  model:    {type: $predictor, in: steady}
  offset:   {type: delay, in: steady.offset}
  expected: {type: add, in: [model, offset]}
  error:    {type: subtract, in: [in, expected]}
  misfit:   {type: subtract, in: [steady, model]}
  whole:    {type: fill, in: steady, with: model}
  near:     {type: novelty, in: whole, window: 8}
  far:      {type: novelty, in: whole, window: 48}

  spike:    {type: unusual, in: error, series: steady, of: size, margin: 1.2}
  stuck:    {type: stuck, in: in}
  value:    {type: unusual, in: steady, series: steady}
  bump:     {type: unusual, in: steady, series: steady, window: 4}
  shift:    {type: unusual, in: steady, series: steady, window: 16}
  drift:    {type: unusual, in: steady, series: steady, window: 150, margin: 1.3}
  spread:   {type: unusual, in: misfit, series: steady, of: size, window: 48, margin: 1.4}
  detail:   {type: unusual, in: near, series: steady, of: distance, window: 8}
  shape:    {type: unusual, in: far, series: steady, of: distance, window: 48, margin: 1}

  alarm:
    type: alarm
    in: [spike, stuck, value, bump, shift, drift, spread, detail, shape]
    causes: [spike, stuck, level, level, level, level, spread, shape, shape]
    windows: [1, 1, 1, 4, 16, 150, 48, 8, 48]
    sensitivity: $sensitivity
