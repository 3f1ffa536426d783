# A synthetic bot, for the tests of the server and of the command line.
format: 1
language: en
attributes:
  area: {values: [kitchen, bedroom, attic, garage, {living room: [lounge]}]}
  temperature: {type: temperature}
  amount-of-money: {type: money}
  time: {type: datetime}
  contact: {values: [Anna, Bob, Carla, David], specifiers: [to]}
intents:
  HassTurnOff:
    constants: [domain=light]
    examples:
      - (please|) (turn|switch) off the {area} (light|lights|lamp)
      - (turn|switch) off the (light|lights) in the {area} (please|)
      - (turn|switch) off (all the|the) lights [(except|but not) (in|) the {area}](-area)
  HassClimateSetTemperature:
    - (set|put) the (heating|temperature|thermostat) (to|at) [(18|19|21|twenty) degrees](temperature)
  transfer:
    - (send|transfer|wire) [($100|$25|40 euros)](amount-of-money) to {contact/to} ([(tomorrow|on Friday)](time)|)
  greet:
    - (hello|hi|hey|good morning) (there|friend|)
out_of_scope:
  - (what is|tell me|who knows) (the meaning of life|a joke about whales|the capital of Peru)
