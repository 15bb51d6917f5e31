description: Predictors compete on the microphone. Run it with --serve --watch, and edit it meanwhile.
nodes:
  mic:  {type: microphone, rate: 16000}

  auto: {type: auto, in: mic}
  prnn: {type: prnn, in: mic}
  nlms: {type: nlms, in: mic}

  auto score: {type: metrics, target: mic, prediction: auto}
  prnn score: {type: metrics, target: mic, prediction: prnn}
  nlms score: {type: metrics, target: mic, prediction: nlms}

  # With headphones on, uncomment this to hear what cannot be predicted.
  # ear: {type: speaker, in: auto.error}
