description: Forecasts a series, with intervals. Channel h of each output is for h frames after the present one.
params:
  ahead: 1       # frames, or a time such as 24h
  period: dates  # or one or two periods, or `search` to ignore the dates
  level: 0.95
  longest: 2880  # of the periods
per_channel: true
inputs: [in]
outputs: {out: bounds, lower: bounds.lower, upper: bounds.upper, periods: seasons, expected: expected}
nodes:
  held:      {type: hold, in: in}
  steady:    {type: jumps, in: held, growth: 100, expect: spike}
  seasons:   {type: seasons, in: steady, period: $period, longest: $longest}
  smoothed:  {type: smoothers, in: steady, periods: seasons, ahead: $ahead, longest: $longest}
  corrected: {type: direct, in: steady, base: smoothed, periods: seasons, longest: $longest}
  cycle:     {type: repeat, in: steady, periods: seasons, ahead: $ahead, longest: $longest}
  long_cycle: {type: repeat, in: steady, periods: seasons, ahead: $ahead, longest: $longest, cycle: longer}
  best:      {type: mix_ahead, in: steady, forecasts: [smoothed, corrected, cycle, long_cycle], priors: [1, 1, 0.4, 1.1]}
  bounds:    {type: intervals, in: in, forecast: best, offset: steady.offset, level: $level}
  next:      {type: select, in: bounds, channels: 1}
  expected:  {type: delay, in: next}  # of the present frame
