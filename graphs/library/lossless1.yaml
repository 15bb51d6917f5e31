description: The model of `foreflow compress`. Files name it, so it and its parts never change.
by_rate:
  - {from: 32000, type: lossless1_music}
  - {from: 4000, type: lossless1_speech}
  - {type: lossless1_music}
