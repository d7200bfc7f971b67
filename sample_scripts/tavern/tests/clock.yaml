# Only `wait` moves the clock, so TTLs and cooldowns can be tested without waiting.
steps:
  - do: /order mead
  - continue:
    action: OfferWater
    expect:
      context: {contains: The traveller is tipsy}
      actions: [PourDrink, OfferWater]
  - continue:
    expect:
      actions: [PourDrink]
  - wait: 300
  - continue:
    expect:
      actions: [PourDrink, OfferWater]
  - wait: 3600
  - continue:
    expect:
      context: {lacks: The traveller is tipsy}
      actions: [PourDrink]
