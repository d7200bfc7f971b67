steps:
  - do: /plan
    expect:
      status: stopped
      message: {starts_with: A mastiff lies across the gate}
  - do: throw the sausage
    expect:
      # The Python hook added "try to", and then the JavaScript add-on rolled for it.
      input: "\n> You try to throw the sausage. It works. [d20: 18, success]\n"
      state: {job: {passed: 1, alarm: 0}}
  - do: pick the lock with the hatpin
  - do: /push
    expect:
      state: {lacks: dice}
      addon_states: {dice: {dice: {pushing: true}}}
  - do: toss the flour
  - do: tiptoe in my soft shoes
    expect:
      output: {contains: [louder without the shoes, You win!]}
      state: {job: {passed: 4, alarm: 0}}
