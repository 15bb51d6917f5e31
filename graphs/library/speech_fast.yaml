description: Most of the gain of `speech`, in less than a third of its time.
per_channel: true
inputs: [in]
outputs: {out: stack, error: stack.error, weights: stack.weights}
nodes:
  slow:     {type: kalman, in: in, order: 24, forgetting: 0.99975, drift: 0, regularization: 100, error_memory: 0}
  tracker:  {type: kalman, in: in, base: slow, order: 32, forgetting: 0.99615, drift: 2.2e-4, leakage: 0.00125, error_memory: 0}
  formants: {type: mix, in: [slow, tracker], target: in, memory: 30}
  pulse:    {type: match, in: in, base: formants, window: 1.7ms, level_memory: 1ms}
  stack:    {type: stack, in: [formants, pulse, slow, tracker], target: in, recall: 2,
             forgetting: 1, drift: 1e-4, leakage: 2e-4, error_memory: 60}
