# Synthetic. The models beside this file were trained on it.
format: 1
language: en
attributes:
  city: {values: [Lyon, Nice, {Paris: [the capital]}], open: true}
  facility: {values: [parking, pool, wifi]}
  rooms: {type: number}
  code: {patterns: ['[A-Z]{2}\d{3}']}
specifier_rules:
  - {specifier: cancelled, attributes: [code], when: [task=cancel]}
intents:
  book:
    - "[book](task=book) {rooms} rooms in {city} (please|)"
    - "[book](task=book) a room ([cheap](price=low)|[not too dear](price=low)|[very grand](price=high)) with {facility}"
    - "{rooms} rooms [without parking](-facility=parking) or [without wifi](-facility=wifi)"
    - "we go from [Lyon](city/from) to [Nice](city/to)"
    - "we go from [Paris](city/from) to [Lyon](city/to)"
    - "we go to [Paris](city/to) from [Nice](city/from)"
    - {text: "{rooms}", expects: [rooms]}
  cancel:
    - "[cancel](task=cancel) [AB123](code) (please|)"
    - "[drop](task=cancel) the booking [XY900](code)"
  thank:
    - "thank you (so much|) [](act=thanks)"
frames:
  book:
    elements:
      task: {concepts: [task=book]}
      room: {frames: [room]}
      place: {frames: [place]}
  cancel:
    elements:
      code: {concepts: [code]}
  room:
    concepts: [rooms]
    words: [a room]
    elements:
      count: {concepts: [rooms]}
      price: {concepts: [price]}
      with: {concepts: [facility]}
      without: {}
      place: {frames: [place]}
  place:
    concepts: [city]
    elements:
      city: {concepts: [city]}
      origin: {concepts: [city/from]}
rules: |
  link(B, room, R) :- frame(B, book), frame(R, room).
  link(B, place, P) :- frame(B, book), frame(P, place).
  link(R, place, P) :- frame(R, room), frame(P, place).
  rename(E, without) :- element(E, _, with), mode(E, "-").
