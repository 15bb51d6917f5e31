description: Finds the impulse response of an unknown linear system. The last row is the answer.
params:
  output: weights.csv
nodes:
  probe: {type: signal, shape: noise, frames: 4000}

  # The system, simulated.
  system:   {type: fir, in: probe, weights: [0.5, -0.4, 0.3, 0.1]}
  noise:    {type: signal, shape: noise, amplitude: 0.01, seed: 2}
  measured: {type: add, in: [system, noise]}

  model:   {type: rls, in: probe, target: measured, order: 6}
  score:   {type: metrics, target: measured, prediction: model, skip: 100}
  weights: {type: csv_out, in: model.weights, path: $output}
