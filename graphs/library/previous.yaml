description: Predicts that nothing changes. The baseline that any predictor should beat.
inputs: [in]
outputs: {out: last, error: change}
nodes:
  last:   {type: delay, in: in, samples: 1}
  change: {type: subtract, in: [in, last]}
