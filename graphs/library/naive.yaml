description: Forecasts that nothing changes, with intervals. The baseline that any forecast should beat.
params: {ahead: 1, level: 0.95}
per_channel: true
inputs: [in]
outputs: {out: bounds, lower: bounds.lower, upper: bounds.upper}
nodes:
  last:   {type: repeat, in: in, ahead: $ahead}
  bounds: {type: intervals, in: in, forecast: last, level: $level}
