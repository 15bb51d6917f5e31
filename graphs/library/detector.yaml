description: Raises one alarm for each spike, shift, change of spread or shape, or stuck spell in a series.
params:
  sensitivity: 1
  predictor: auto
per_channel: true
inputs: [in]
outputs: {out: alarm, score: alarm.score, cause: alarm.cause, length: alarm.length, prediction: expected}
nodes:
  # A huge jump shows in the error. The other measures are spared it, or they could see nothing else.
  steady:   {type: jumps, in: in, ratio: 300, growth: 30}
  model:    {type: $predictor, in: steady}
  offset:   {type: delay, in: steady.offset}
  expected: {type: add, in: [model, offset]}
  error:    {type: subtract, in: [in, expected]}
  misfit:   {type: subtract, in: [steady, model]}
  whole:    {type: fill, in: steady, with: model}
  near:     {type: novelty, in: whole, window: 8}
  middle:   {type: novelty, in: whole, window: 20}
  far:      {type: novelty, in: whole, window: 48}
  surprise: {type: switching, in: error, series: in, novelty: near}
  noise:    {type: switching, in: misfit, series: in, novelty: near}

  spike:    {type: unusual, in: surprise, series: steady, of: size, margin: 1.2, rank: 10}
  stuck:    {type: stuck, in: in}
  overdue:  {type: overdue, in: steady}
  value:    {type: unusual, in: whole, series: steady}
  bump:     {type: unusual, in: whole, series: steady, window: 12}
  shift:    {type: unusual, in: whole, series: steady, window: 48}
  drift:    {type: unusual, in: whole, series: steady, window: 150, margin: 1.3}
  burst:    {type: unusual, in: noise, series: steady, of: size, window: 6, margin: 1.2}
  spread:   {type: unusual, in: noise, series: steady, of: size, window: 48, margin: 1.4}
  detail:   {type: unusual, in: near, series: steady, of: distance, window: 8, margin: 1.5}
  motif:    {type: unusual, in: middle, series: steady, of: distance, window: 20, margin: 1.05}
  shape:    {type: unusual, in: far, series: steady, of: distance, window: 48, margin: 1}

  alarm:
    type: alarm
    in: [spike, stuck, value, bump, shift, drift, burst, spread, detail, motif, shape, overdue]
    causes: [spike, stuck, level, level, level, level, spread, spread, shape, shape, shape, stopped]
    windows: [1, 1, 1, 12, 48, 150, 6, 48, 8, 20, 48, 1]
    sensitivity: $sensitivity
    series: in
    expected: expected
