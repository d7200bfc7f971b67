steps:
  - do: /order ale
    action: {name: PourDrink, target: ale}
    expect:
      commands: [{speakerName: Narrator, command: ExtCmdPourDrink, parameter: ale}]
      context: {lacks: Hulda saw}
      story: {contains: The traveller paid Hulda for ale.}
      state: {tavern: {coins: 7, tipsy: 1}}
  - say: You look tired. Sit down a while.
    speaker: Hulda
    action: TellRumour
    expect:
      context: {contains: [Hulda saw that the thief had bare feet., Hulda is dry but friendly.]}
      output: {contains: a grey cloak}
  - do: /order stew
    expect:
      output: {contains: a pipe}
  - do: /accuse Brom
    expect:
      input: {contains: You drink free for life!}
