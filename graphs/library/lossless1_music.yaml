description: What `lossless1` is for music and for slow signals. It predicts one channel.
inputs: [in, reference, reference_error]  # of an earlier channel, 32 frames ahead; or missing
outputs: {out: best, scale: spread}
nodes:
  ahead16: {type: delay, in: reference, samples: 16}
  ahead6:  {type: delay, in: reference, samples: 26}

  # Least squares, from long and slow to short and quick. The sizes were searched on the music of docs/accuracy.md.
  longest: {type: lattice, in: in, reference: reference, order: 512, memory: 6000}
  long:    {type: lattice, in: in, reference: reference, order: 256, memory: 800}
  medium:  {type: lattice, in: in, reference: ahead16, order: 96, memory: 280}
  quick:   {type: lattice, in: in, reference: ahead6, order: 24, memory: 90}
  alone:   {type: lattice, in: in, order: 96, memory: 500}
  blend:   {type: mix, in: [longest, long, medium, quick], target: in, memory: 80}
  tracker: {type: kalman, in: in, base: long, order: 24, forgetting: 0.99667, drift: 5e-4, leakage: 5e-4, error_memory: 0}

  stack:
    type: stack
    in: [blend, longest, long, medium, quick, tracker, alone]
    target: in
    recall: 4
    forgetting: 1
    drift: 2e-5
    leakage: 2e-4
    error_memory: 30
  best:    {type: kalman, in: in, base: stack, order: 16, forgetting: 1, drift: 2e-6, leakage: 6e-4, error_memory: 140}
  spread:  {type: error_scale, in: best.error}
