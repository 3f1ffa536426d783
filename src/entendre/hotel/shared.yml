# What both languages share: the attributes' types and roles, and the knowledge base.
# Each language's file adds its values, its examples, and the words that evoke frames.

attributes:
  rooms: {type: number}
  nights: {type: number}
  guests: {type: number, specifiers: [adults, children, babies]}
  stars: {type: number}
  rank: {type: ordinal}
  date: {type: date, specifiers: [arrival, departure]}
  time: {type: time, specifiers: [arrival, departure]}
  length: {type: duration}
  price: {type: money, specifiers: [night, person, total]}
  city: {open: true}
  hotel-name: {open: true}
  name: {open: true}
  booking-number: {patterns: ['[A-Za-z]{2} ?\d{4,6}', '\d{5,8}']}

frames:
  # What the caller does. Each is also an intent.
  book:
    elements:
      room: {frames: [room]}
      hotel: {frames: [hotel]}
      stay: {frames: [stay]}
      party: {frames: [party]}
      price: {frames: [price]}
      payment: {frames: [payment]}
      customer: {frames: [person]}
      choice: {frames: [reference]}
      preference: {frames: [comparison]}
  ask:
    elements:
      topic: {concepts: [topic]}
      room: {frames: [room]}
      hotel: {frames: [hotel]}
      stay: {frames: [stay]}
      party: {frames: [party]}
      price: {frames: [price]}
      payment: {frames: [payment]}
      booking: {frames: [booking]}
      choice: {frames: [reference]}
      preference: {frames: [comparison]}
  change:
    elements:
      booking: {frames: [booking]}
      room: {frames: [room]}
      hotel: {frames: [hotel]}
      stay: {frames: [stay]}
      party: {frames: [party]}
      price: {frames: [price]}
      payment: {frames: [payment]}
      choice: {frames: [reference]}
      preference: {frames: [comparison]}
  cancel:
    elements:
      booking: {frames: [booking]}
  accept:
    elements:
      choice: {frames: [reference]}
      preference: {frames: [comparison]}
  refuse:
    elements:
      choice: {frames: [reference]}
      preference: {frames: [comparison]}
  greet: {}
  thank: {}
  goodbye: {}
  repeat: {}

  # What it is about.
  hotel:
    elements:
      name: {concepts: [hotel-name]}
      kind: {concepts: [lodging]}
      stars: {concepts: [stars]}
      city: {concepts: [city]}
      location: {frames: [location]}
      facility: {concepts: [facility]}
      meal: {concepts: [meal]}
      optional: {}
      excluded: {}
  location:
    elements:
      region: {concepts: [region]}
      area: {concepts: [area]}
      near: {concepts: [landmark]}
      event: {concepts: [event]}
      optional: {}
      excluded: {}
  room:
    concepts: [rooms]
    elements:
      count: {concepts: [rooms]}
      type: {concepts: [room-type]}
      bed: {concepts: [bed]}
      view: {concepts: [view]}
      amenity: {concepts: [amenity]}
      optional: {}
      excluded: {}
  stay:
    elements:
      date: {concepts: [date]}
      arrival: {concepts: [date/arrival]}
      departure: {concepts: [date/departure]}
      time: {concepts: [time]}
      arrival-time: {concepts: [time/arrival]}
      departure-time: {concepts: [time/departure]}
      nights: {concepts: [nights]}
      length: {concepts: [length]}
      excluded: {}
  party:
    elements:
      guests: {concepts: [guests]}
      adults: {concepts: [guests/adults]}
      children: {concepts: [guests/children]}
      babies: {concepts: [guests/babies]}
      excluded: {}
  price:
    elements:
      amount: {concepts: [price]}
      per-night: {concepts: [price/night]}
      per-person: {concepts: [price/person]}
      total: {concepts: [price/total]}
  payment:
    elements:
      method: {concepts: [payment]}
      payer: {frames: [person]}
  person:
    elements:
      name: {concepts: [name]}
  reference:
    elements:
      which: {concepts: [reference]}
      rank: {concepts: [rank]}
  comparison:
    elements:
      criterion: {concepts: [comparative]}
  booking:
    elements:
      number: {concepts: [booking-number]}
      holder: {frames: [person]}
      hotel: {frames: [hotel]}
      room: {frames: [room]}
      stay: {frames: [stay]}
      party: {frames: [party]}
      choice: {frames: [reference]}

rules:
  - file: rules.lp
