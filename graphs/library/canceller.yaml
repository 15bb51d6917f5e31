description: Takes the echo of a reference, or the noise that it causes, out of a microphone's signal.
params:
  order: 256   # how long the echo lasts
  step: 0.3    # smaller adapts more slowly, and disturbs the wanted sound less
  delay: 0     # of the microphone, for a reference that arrives after its echo
  skip: 0      # frames left out of the echo reduction
inputs: [microphone, reference]
outputs: {out: filter.error, cleaned: filter.error, echo: filter, weights: filter.weights}
nodes:
  late:   {type: delay, in: microphone, samples: $delay}
  filter: {type: nlms, in: reference, target: late, order: $order, step: $step}
  meter:  {type: echo_meter, reference: reference, microphone: late, cleaned: filter.error,
           order: $order, skip: $skip}
