# The opening is played first. Each step then does one thing, and says what should come of it.
steps:
  - do: follow the sound
    reply: The tunnel slopes down.  # What the model answers.
    expect:
      output: The tunnel slopes down.
      state: {torch: 1}
  - do: keep going
    expect:
      output: {ends_with: Your torch goes out.}
  - continue:
    expect:
      context: {contains: It is pitch dark}
  - do: /light
    expect:
      status: stopped
      message: The torch flares up again.
      state: {torch: 3}
