description: A CERN, the recurrent functionally expanded network, over the last few frames.
params: {taps: 4, feedback: 1, trainer: gauss_newton}
per_channel: true
inputs: [in]
outputs: {out: combiner, error: combiner.error, weights: combiner.weights}
nodes:
  past:     {type: delay_line, in: in, taps: $taps}
  terms:    {type: fenn, in: past}
  combiner: {type: iir_combiner, in: terms, target: in, feedback: $feedback, trainer: $trainer}
