description: Makes a model for `foreflow compress --with` of any predictor. Files name it, so it never changes.
params: {predictor: rls}
inputs: [in, reference, reference_error]  # of an earlier channel, 32 frames ahead; or missing
outputs: {out: best, scale: spread}
nodes:
  own:       {type: $predictor, in: in}
  own_error: {type: subtract, in: [in, own]}
  # Channels are apt to surprise their predictors together.
  ahead3:    {type: delay, in: reference_error, samples: 29}
  shared:    {type: rls, in: ahead3, target: own_error, order: 8, forgetting: 0.998}
  best:      {type: add, in: [own, shared]}
  error:     {type: subtract, in: [in, best]}
  spread:    {type: error_scale, in: error}
