# The seed fixes every roll. `talehost play dice --seed 0` rolls the same.
seed: 0
steps:
  - do: try to bribe the goose
    expect:
      input: "\n> You try to bribe the goose. It works. [d20: 13, success]\n"
      context: {contains: bribed with cake}
      logs: rolled [13] success
  - do: /push
    expect:
      status: stopped
      state: {dice: {luck: 0, pushing: true}}
  - do: try to climb the wall
    expect:
      message: "Rolled 6 and 7: failure. Luck: 1."
  - undo:
    expect:
      state: {dice: {luck: 0, pushing: true}}
  - do: /try to sneak past
    expect:
      input: {matches: '^\n> You try to sneak past\. .* \[d20: \d+, \w+\]\n$'}
  - continue:
    expect:
      message: null
