description: Takes the echo of a reference, or the noise that it causes, out of a microphone's signal.
params:
  order: 0     # how long the echo lasts; 0 suits a room, or a table
  step: 0.3    # how fast the echo's path is expected to change
  delay: 0     # of the microphone, for a reference that arrives after its echo
  skip: 0      # frames left out of the echo reduction
inputs: [microphone, reference]
outputs: {out: guard, cleaned: guard, echo: filter, weights: filter.weights}
nodes:
  late:   {type: delay, in: microphone, samples: $delay}
  finder: {type: echo_delay, reference: reference, microphone: late}
  filter: {type: fdkf, in: reference, target: late, delay: finder, order: $order, step: $step,
           drift: true, saturation: true}
  guard:  {type: echo_guard, microphone: late, echo: filter}
  meter:  {type: echo_meter, reference: reference, microphone: late, cleaned: guard, delay: finder,
           skip: $skip}
