description: Forecasts that the last cycle is repeated, with intervals.
params: {ahead: 1, period: dates, level: 0.95, longest: 2880}
per_channel: true
inputs: [in]
outputs: {out: bounds, lower: bounds.lower, upper: bounds.upper}
nodes:
  seasons: {type: seasons, in: in, period: $period, longest: $longest}
  cycle:   {type: repeat, in: in, periods: seasons, ahead: $ahead, longest: $longest}
  bounds:  {type: intervals, in: in, forecast: cycle, level: $level}
