# yaml-language-server: $schema=domain.schema.json
# A small bot that takes restaurant bookings. Try it, then make it yours:
#   entendre train domain.yml -o bot.model
#   entendre parse bot.model "a table for four tomorrow at 8 pm, not on the terrace"
#   entendre check domain.yml
format: 1
language: en

attributes:
  guests: {type: number, values: [{1: [just me]}, {2: [a couple]}]}
  date: {type: date}
  time: {type: time}
  seating:
    values:
      - terrace: [patio, garden]
      - bar: [counter]
      - window

# Pieces that templates share, as <want>.
parts:
  want: [I want, I'd like, I need, can I have, can we get]
  when: ["{date}", "at {time}", "{date} at {time}", "at {time} {date}"]

# [words](attribute) labels words, and a minus negates them. {attribute} stands for any of its values.
# (this|that) gives alternatives, and (this|) makes words optional.
intents:
  book: |
    a table for [two](guests) [tonight](date) please
    we are [five](guests), can we come at [half past seven](time)
    <want> a table (for {guests}|) (<when>|)
    (book|reserve) a table (<when>|) (for {guests} people|) (please|)
    (<want>|) a table for {guests} (<when>|) (on|at|by|near) the {seating}
    (<want>|) a table (for {guests}|) (<when>|) (but|) (not on|not at|away from) the {-seating}
  cancel: |
    (please|) cancel (my|our|the) (booking|reservation|table) (for {date}|)
    (I|we) (can't|cannot|won't) (come|make it) ({date}|)
  opening_hours: |
    (when|what time) do you (open|close) ({date}|)
    are you open (<when>|)
    what are your (opening|) hours
  greet: [hello, hi, hi there, hey, good morning, good evening]
  thank: [thanks, thank you, thanks a lot, thank you very much, that's kind of you]

out_of_scope:
  - what's the weather like
  - play some music
  - who won the match
  - I want to buy a bicycle
  - how do I reset my password
