description: Models a nonlinear system's next output from its past inputs and outputs (NARX).
params:
  input: ../../data/tanks.csv
  cause: pump     # for the Cascaded Tanks benchmark: --set cause=uEst --set effect=yEst
  effect: level
nodes:
  u: {type: csv_in, path: $input, column: $cause}
  y: {type: csv_in, path: $input, column: $effect}

  causes:  {type: delay_line, in: u, taps: 3}
  effects: {type: delay_line, in: y, taps: 3}

  # A linear model, and then a kernel model of what that leaves.
  linear:    {type: rls, in: [causes, effects], target: y, order: 1, regularization: 0.01}
  terms:     {type: fourier, in: [causes, effects], waves: 30, width: 0.5}
  rest:      {type: iir_combiner, in: terms, target: linear.error, feedback: 0, forgetting: 0.998}
  nonlinear: {type: add, in: [linear, rest]}

  nonlinear score: {type: metrics, target: y, prediction: nonlinear, skip: 300}
  linear score:    {type: metrics, target: y, prediction: linear, skip: 300}
