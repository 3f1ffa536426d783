# A hotel booking line, in English. The examples are synthetic: a model wrote them, and no caller said them.
format: 1
language: en
include: [shared.yml]

attributes:
  command:
    values:
      - book: [reserve, make a reservation, make a booking]
      - change: [modify, amend, move, postpone, reschedule, extend, update]
      - cancel: [cancellation, call off]
  answer:
    values:
      - yes: [yeah, yep, ok, okay, sure, all right, perfect, great, exactly, of course, that's right, correct]
      - no: [nope, nah, not at all, no way, certainly not]
  city:
    values: [Paris, Lyon, Marseille, Toulouse, Nice, Bordeaux, Strasbourg, Lille, Cannes, Avignon, London,
      Edinburgh, Manchester, Liverpool, Oxford, Cambridge, Bristol, Glasgow, Dublin, Brussels, Amsterdam, Berlin,
      Munich, Vienna, Prague, Geneva, Zurich, Rome, Milan, Venice, Florence, Madrid, Barcelona, Lisbon, Athens,
      Copenhagen, Stockholm, {New York: [NYC, New York City]}, Boston, Chicago, Seattle, Miami, San Francisco,
      {Los Angeles: [LA]}, Las Vegas, Toronto, Montreal, Sydney, Tokyo, Singapore]
  region:
    values: [Brittany, Normandy, Provence, Alsace, Corsica, Burgundy, Tuscany, Cornwall, Scotland, California]
  area:
    values:
      - centre: [center, city centre, city center, town centre, downtown]
      - old town: [historic centre]
      - seaside: [seafront, coast]
      - countryside: [country]
      - mountains
      - suburbs: [outskirts]
  landmark:
    values: [{station: [train station, railway station]}, airport, beach, {harbour: [harbor, port]},
      {metro: [subway, underground]}, sea, lake, cathedral, castle, stadium, university, hospital,
      {motorway: [highway]}, shops, {conference centre: [convention center]}, Eiffel Tower, Louvre]
  event:
    values: [{Cannes Festival: [Cannes Film Festival]}, Avignon Festival, Christmas market, carnival, festival,
      trade fair, conference, concert]
  hotel-name:
    values: [Ibis, Novotel, Mercure, Hilton, Sofitel, Marriott, Holiday Inn, Bellevue, Ritz, Red Lion]
  lodging:
    values: [{guest house: [guesthouse, bed and breakfast]}, cottage, {hostel: [youth hostel]}, {apartment: [flat, studio]}]
  room-type:
    values: [{single: [singles]}, {double: [doubles]}, {twin: [twins]}, triple, family, {suite: [suites]}]
  bed:
    values:
      - double bed: [queen bed, queen size bed]
      - king size bed: [king bed]
      - twin beds: [separate beds, two beds, single beds]
      - cot: [crib, baby bed]
      - extra bed: [sofa bed]
  view:
    values: [{sea: [ocean]}, garden, lake, mountain, courtyard, city, river]
  amenity:
    values: [shower, {bath: [bathtub, tub]}, {bathroom: [private bathroom, en suite]}, balcony, terrace,
      {air conditioning: [aircon, AC]}, {television: [TV]}, minibar, safe, {kitchenette: [kitchen]}, non-smoking,
      quiet]
  facility:
    values: [{parking: [car park, garage, parking space]}, {pool: [swimming pool]}, {wifi: [wi-fi, internet]}, spa,
      sauna, {hot tub: [jacuzzi]}, {gym: [fitness centre]}, restaurant, bar, {lift: [elevator]}, garden, shuttle,
      tennis court, {pets: [dog, dogs, cat, pet friendly]}, {wheelchair access: [wheelchair accessible, disabled access]}]
  meal:
    values: [breakfast, half board, full board, dinner]
  guests:
    values: [{1: [just me, myself]}, {2: [my wife and me, me and my wife, my husband and me, a couple]}]
  price:
    values:
      - cheap: [inexpensive, affordable, low cost, not too expensive, not expensive]
      - luxury: [upmarket, high-end, fancy]
  payment:
    values: [{card: [credit card, debit card, Visa, Mastercard]}, cash, cheque, {transfer: [bank transfer]}, PayPal]
  comparative:
    values:
      - cheaper: [less expensive]
      - cheapest: [least expensive]
      - closer: [nearer, more central]
      - closest: [nearest]
      - bigger: [larger, more spacious]
      - quieter: [less noisy]
      - better: [nicer, more comfortable]
  reference:
    values:
      - that: [that one, this one, this hotel, that hotel, that room]
      - other: [the other one, another, another one, something else]
      - same: [the same, the same one]
      - last: [the last one]
  topic:
    values:
      - address: [where is, where's]
      - phone: [phone number, telephone number]
      - availability: [available, vacancies, vacant]
      - check-in: [checkin]
      - check-out: [checkout]
      - cancellation: [cancellation policy]
  name:
    values: [Smith, Jones, Taylor, Brown, Wilson, Patel, Garcia, Chen, Murphy, Mary Evans, John Clark]

frames:
  book: {concepts: [command=book]}
  change: {concepts: [command=change]}
  cancel: {concepts: [command=cancel]}
  accept: {concepts: [answer=yes]}
  refuse: {concepts: [answer=no]}
  greet: {words: [hello, hi, hey, good morning, good afternoon, good evening]}
  thank: {words: [thanks, thank you]}
  goodbye: {words: [goodbye, bye, see you]}
  hotel: {words: [hotel, hotels, accommodation, place to stay]}

parts:
  n: [two, two, three, three, four, five, six, seven, eight, ten, twelve, "2", "3", "4", "5"]
  day: [1st, 2nd, 3rd, 5th, 8th, 10th, 12th, 14th, first, third, sixth, tenth]
  later: [15th, 17th, 18th, 21st, 23rd, 28th, sixteenth, twentieth, twenty-second]
  month: [January, February, March, April, May, May, June, July, August, September, October, November, December]
  weekday: [Monday, Tuesday, Wednesday, Thursday, Friday, Saturday, Sunday]
  one-day: |
    <weekday>
    (next|this|) <weekday> (night||)
    the (<day>|<later>) (of <month>|of <month>|)
    (<month> (<day>|<later>|4|12|20)|(3|15|<later>) <month>)
    (tomorrow|tomorrow|today|tonight|tomorrow night|the day after tomorrow)
  days: |
    from the <day> to the <later> of <month>
    from the (3rd to the 5th|4th to the 7th|second to the fourth|20th until the 23rd) (of|) <month>
    (from|) <month> (3 to 5|10 to 14|<day> to <later>|<day> to <later>|2-6)
    from (March|April|May) (<later>|28) (to|until) (June|July) (<day>|2)
    (from|) <weekday> (to|until|through) <weekday>
    (this weekend|next weekend|next week|next month|in <month>|between the <day> and the <later> of <month>)
  hour: [6 pm, "7:30 pm", 10pm, noon, midnight, nine o'clock, eight in the evening, 11 am, half past ten]
  sum: |
    (50|60|80|90|100|120|150|200|a hundred|sixty|eighty|two hundred) (euros|euros|dollars|pounds)
    ($|€|£)(75|80|100|150|200)
  budget: |
    (under|less than|no more than|at most|up to|below) <sum>
    under <sum>
    <sum> (maximum|max|or less|)
    between (50|60|80|fifty) and (100|120|150) (euros|dollars)
  hello: [hello, "hi,", "hello,", "good morning,", um, so, "", "", "", "", "", "", "", ""]
  please: [please, ", please", thanks, "", "", "", "", "", "", ""]
  i-want: [I want, I'd like, I would like, I need, we want, we'd like, we need, I wish]
  want: |
    <i-want>
    <i-want> to [(book|book|reserve)](command=book)
    (can I|could I|can you|could you|is it possible to|please) [(book|reserve)](command=book)
    [(book|reserve)](command=book) (me|us|)
    (I'm looking for|we are looking for|looking for|find me|get me|can I have|can I get|I'll take)
  yes: ["[(yes|yes|yes|yes yes|yeah|ok|okay|sure|perfect|great)](answer=yes)(,|)"]
  no: ["[(no|no|no|no no|nope)](answer=no)(,|,|)"]
  room: |
    [(a|a|one) room](rooms=1)
    [<n> rooms](rooms)
    [(a|a|one)](rooms=1) [(single|double|double|twin|triple|family)](room-type) room
    [<n>](rooms) [(single|double|twin|triple|family)](room-type) rooms
    [(a|one)](rooms=1) ([(suite|double|single)](room-type)|[(quiet|non-smoking)](amenity) room|[cheap](price) room)
    ([a room](rooms=1)|[a](rooms=1) [double](room-type) room) <comfort>
    [<n> rooms](rooms) <comfort>
  hotel: |
    a hotel
    a [(two|three|four|five|2|3|4|5)( |-)star](stars) hotel
    a hotel with [(three|four|3|4) stars](stars)
    a [(cheap|cheap|low cost|luxury|fancy)](price) hotel
    (a [(cottage|guest house|hostel|bed and breakfast)](lodging)|an [apartment](lodging))
    (a hotel|a place to stay|accommodation|something|somewhere)
  town: |
    {city}
    {city}
    {city}
    [(York|Leeds|Denver|Austin|Porto|Seville|Oslo|Brighton|Nantes|San Diego|Krakow|Naples|Hamburg|Cardiff|Kyoto|Dallas)](city)
  spot: ["the {landmark}", "the {landmark}", "the [(centre|center|city centre|old town)](area)", "the {event}"]
  place: |
    in <town>
    in <town>
    (in|in|near|around) <town>
    (in <town>|) (near|close to|next to|not far from|by) <spot>
    (in the [(centre|center|city centre)](area) (of <town>|)|in [(downtown|central)](area=centre) <town>|[downtown](area))
    in <town> (in the [(city centre|old town)](area)|for the [(festival|carnival|conference)](event))
    (in {region}|in the [(countryside|mountains)](area)|at the [seaside](area))
    at the {hotel-name} (hotel|) (in <town>|)
  when: |
    (for|on|) [<one-day>](date)
    [<days>](date)
    (for|) [<days>](date)
    (starting|starting on|from|arriving) [<one-day>](date/arrival)
    (for|on|) [<one-day>](date) <long>
  long: |
    (for|for|) [<n> nights](nights)
    (for|) [(one|a) night](nights=1)
    for [(a week|two weeks|<n> days|a month)](length)
  who: |
    for [<n> (people|people|guests|persons)](guests)
    for [<n>](guests)
    for [(two|three|four|2)](guests)
    for [(one person|one|a couple|my wife and me|me and my wife|myself)](guests)
    for <family>
  family: |
    [<n> adults](guests/adults) (and|with|,) [(one child|<n> children|<n> kids)](guests/children)
    [(one adult|two adults|2 adults)](guests/adults) (and [a baby](guests/babies=1)|and [a child](guests/children=1)|)
  cost: |
    (for|) [<budget>](price)
    (for|at|) [<budget>](price/night) (a night|per night)
    (for|) [<budget>](price/night) (a night|per night)
    (for|) [<budget>](price/person) (per person|each)
    (for|) [<budget>](price/total) (in total|in all)
    [(not too expensive|cheap)](price)
  comfort: |
    with {amenity}
    with a [(shower|bath|balcony|terrace|TV|kitchen)](amenity)
    with (a|) {bed}
    with a ([{view} view](view)|[view of the {view}](view))
    [without (a|) {amenity}](-amenity)
  service: |
    with {facility}
    with (a [(pool|spa|restaurant|gym|swimming pool)](facility)|free [(wifi|parking)](facility))
    with (a|) {facility} and (a|) {facility}
    (with {meal}|including [breakfast](meal)|[breakfast](meal) included)
    (that (allows|accepts) [(pets|dogs)](facility)|with my [dog](facility))
  without: |
    (but|,|,|and|with|) [no {facility}](-facility)
    (but|) [without (a|) {facility}](-facility)
    (,|but) [no need for (a|) {facility}](-facility)
    (but|,|) [(without|no) {meal}](-meal)
    (but|,|) [(without|no) {amenity}](-amenity)
    [(no|without) {facility}](-facility) [or {facility}](-facility)
    (but|) ([not in {city}](-city)|[not in the {area}](-area)|[(away from|not near) the {landmark}](-landmark))
  ideally: |
    (preferably|ideally|if possible|maybe) with (a|) ({~facility}|{~amenity}|{~meal})
    with (a|) ({~facility}|{~amenity}|[{view} view](~view)) (if possible|if you can|if you have one|ideally)
    (preferably|ideally|if possible) (near the {~landmark}|in the [centre](~area)|in {~city})
  wish: [<service>, <service>, <without>, <without>, <ideally>, <comfort>, <cost>, <cost>]
  any: [<place>, <when>, <long>, <who>, <wish>]
  rather: [rather, but, "", "", make it, I'd prefer, I meant]
  that: |
    [(that one|this one|this hotel|that hotel|that room|the last one|the other one|the same one)](reference)
    [the (first|second|second|third)](rank) (one|one|hotel|option)
  there: [at the hotel, in the hotel, on site, "at [this hotel](reference)", "at the {hotel-name}", "", "", ""]
  is-there: [is there, is there, do you have, does it have, does the hotel have, do they have, have you got,
    I'd like to know if there is]
  mark: ["?", "?", ""]
  surname: |
    {name}
    [(Baker|Hughes|O'Brien|Paul Turner|Lewis|Walker|Cooper|Nguyen|Harris|Kowalski|Anna Scott|Morgan)](name)
  booking: |
    (my|the|our) (reservation|booking)
    (my|the|) (reservation|booking) (number|) [(AB1234|XK20931|ZT 4471|482913|77120)](booking-number)
    (my|the) (reservation|booking) (under|in the name of|under the name) {name}
    (my stay|my room)

intents:
  book:
    - samples: 42
      examples: |
        <hello> <want> <room> <place> (<when>|<long>|) (<who>|<wish>|) <please>
        <hello> <want> <room> (<who>|) (<when>|<long>) (<place>|) (<wish>|)
        <hello> <want> <hotel> <place> (<wish>|<when>) (<wish>|<who>|)
        <room> <place> (<when>|<long>|<who>|) (<without>|<wish>|)
        (<room>|<hotel>) <any> (<any>|) <please>
        <any> <please>
        (<yes>|<no> make it|and|actually|rather) <any> (<any>|)
    - samples: 22
      examples: |
        <hello> (<want>|) (<room>|<hotel>) <please>
        (<want>|) <room> and (<room>|[<n>](rooms) [(singles|doubles)](room-type)) (<any>|)
        <i-want> to (stay|stay|sleep|be) (in <hotel>|) <place> (<when>|<long>|)
        (<no>|) [not (on|) <one-day>](-date)(,|) <rather> [(<one-day>|<days>)](date) (instead|) (<who>|<long>|)
        (I arrive|we arrive|we're arriving|arriving|checking in|check in) (on|) [<one-day>](date/arrival) ((around|at) [<hour>](time/arrival)|) (and (leave|leaving|we leave|checking out|check out) (on|) [<one-day>](date/departure)|<long>|)
        (<room>|||) (under the name|it's under the name|in the name of|my name is|the name is) (Mr|Mrs||) <surname>(, I'll pay by {payment}|||)
        (<room>|<hotel>|<place>)(,|) <ideally>
        (<want>|) (<hotel>|<room>) (near|close to|next to) <spot> (in <town>|)
        (<yes>|||) (I'll take|we'll take|I'll go for|I choose|I prefer) <that> <please>
        ([book](command=book)|<want>) <room> (in <town>|) for [<one-day>](date)
    - samples: 12
      examples: |
        (I'm going|we're going|I'm travelling|we are coming) to <town> (on [<one-day>](date)|<when>|<long>)
        (<want>|) [a](rooms=1) (nice|good|decent|small|lovely|comfortable) room (<any>|)
        (<yes>|<hello>) <i-want> to [(book|make a reservation|make a booking)](command=book) (<any>|)
        (I leave|I'm leaving|we leave|leaving|checking out|until) (on|) [<one-day>](date/departure) (at [<hour>](time/departure)|)
        (I arrive|we'll arrive|we will be there|I'll get there) (around|at) [<hour>](time/arrival)
        ((we are|we're|we will be) ([<n>](guests)|[<n> people](guests)|<family>)|there (are|will be) [<n>](guests) of us)
        (I'm staying|we'll stay|we are staying|I will spend) [<n> nights](nights) (<place>|)
        (<no>|) ([not (in|) {city}](-city)(,|) <rather> (in|) <town>|[not (in|) {city}](-city), <town>|[not the {hotel-name}](-hotel-name), the {hotel-name})
        (in <town>|<town>)(,| but| and) [not (in|) {city}](-city)
        [<one-day>](date)(,| but| and) [not <one-day>](-date)
        (<no>|) ([not <n> nights](-nights), <rather> [<n> (nights|)](nights)|[not <n> rooms](-rooms), <rather> [<n>](rooms))
        (<no>|) [not a {room-type}](-room-type) (room|), <rather> a {room-type}
        (I|we) ([(don't|do not) (need|want) (a|) {facility}](-facility)|[don't (need|want) a {amenity}](-amenity)|[don't (need|want) {meal}](-meal))
        (<i-want>|it must have) (a [(pool|lift|gym)](facility)|[(parking|wifi)](facility)|a {bed}|a [bath](amenity))
        (a [(pool|spa)](~facility)|[parking](~facility)|a [balcony](~amenity)) (would be nice|would be great|would be a plus|is optional)
        (my budget is|I have a budget of|I can spend|I want to pay) ([<budget>](price)|[<budget>](price/night) a night)
        (I'll pay|I will pay|I'd like to pay|paying|payment) (by|in|with) {payment}
        (<no>|) (do you have|don't you have|I'd like|I'd prefer|I need|) (something {comparative}|anything {comparative}|a {comparative} (hotel|room|one))
        (<yes>|) (I'll take|I will take|I choose|let's go with|[book](command=book)) (<that>|the [(cheapest|closest)](comparative) (one|)) (<any>|)
        (<town>|[<one-day>](date)|<family>|[<n> people](guests)|{room-type}|{facility})
        (any day|any time|whenever) [(except|but) <weekday>](-date)
        (for|) ([<n>](-rooms), no, [<n> rooms](rooms)|[<n>](-nights), (no|sorry), [<n> nights](nights)|[<n>](-guests), uh no, [<n> people](guests))
        <i-want> (uh|um|er|like|just|only) <room> (uh|) <any>
        <room> <place>(,| and) <is-there> (a [(pool|restaurant)](?facility)|[(parking|wifi)](?facility)) <mark>
        (<room>|<hotel>) <place>(,|) (<service>|<when>)(,|) [<budget>](price)
        <want> (<room>|<hotel>) (in <town>|) [in <month>](date)
        (<room>|<hotel>|) in <town> or (in|) <town>
        (<room>|<hotel>) <place> [<days>](date), [no {facility}](-facility)
    - {expects: nights, samples: 6, text: "[<n>](nights)"}
    - {expects: guests, samples: 6, text: "[<n>](guests)"}
    - {expects: rooms, samples: 6, text: "[<n>](rooms)"}
  ask:
    - samples: 22
      examples: |
        (and|<hello>) <is-there> (a [(pool|swimming pool|spa|restaurant|bar|lift|gym|sauna|shuttle|car park)](?facility)|(free|any|) [(wifi|parking)](?facility)) <there> <mark>
        (and|) ([how much](?price=null) (is|is it for|for|does it cost for|would it be for)|[(what is|what's) the (price|rate|cost)](?price=null) (of|for)) (<room>|<room>|the room|[<n> nights](nights)|<that>|{meal}|{facility}) (<place>|<long>|) <mark>
        (do you have|do you have|have you got|would you have) (<room>|[a room](rooms=1)) (for [(tonight|tomorrow|<weekday>)](date)|<when>|<place>|<who>) <mark>
        (do you have|have you got|is there|are there) (<room>|any rooms|anything) [(available|available|vacant)](?topic=availability) (<when>|<place>) <mark>
    - samples: 8
      examples: |
        (does the room have|do the rooms have|<is-there>) (a [(balcony|bath|shower|TV)](?amenity)|[air conditioning](?amenity)|a {?bed}|a [sea view](?view=sea)) <mark>
        (is {?meal} (included|served|extra)|does (it|that|the price) include {?meal}) <mark>
        is (the|) [(parking|wifi|spa|pool)](?facility) (free|included|open|extra) <mark>
        ((do you|does the hotel) (allow|accept|take) ([(pets|dogs)](?facility)|{?payment})|are [(pets|dogs)](?facility) allowed|can I bring my [dog](?facility)) <mark>
        (can I|can we|is it possible to|may I) pay (by|in|with) {?payment} <mark>
        (what is|what's|can you give me|tell me) the [(address|phone number)](?topic) (of the hotel|of the {hotel-name}|) <mark>
        [(where is|where's)](?topic=address) (the hotel|<that>|the {hotel-name}) <mark>
        (what time is|when is) ([(check-in|check-out|checkout)](?topic)|{?meal}) <mark>
        (what is|what's|tell me about) (the|your) [(cancellation policy|availability)](?topic) (<when>|) <mark>
        ((is it|is the hotel) (far from|near|close to)|how far is (it from|)) the ({?landmark}|[centre](?area)) <mark>
        [how many stars](?stars=null) (does it have|does the hotel have|is it|) <mark>
        (which is|which one is|which hotel is|what's) the [(cheapest|closest|nearest)](?comparative) (<place>|) <mark>
        [how much](?price/night=null) (is it|) (a night|per night) (<place>|<who>|) <mark>
        ([how much](?price=null) (is it|does it cost|is that|will it be|)|[what (is the price|are your rates)](?price=null)) <mark>
        [how much](?price=null) (does|do|would) (<room>|it|the room|{meal}) cost (<place>|<long>|) <mark>
        (do you have|are there|is there) any [(vacancies|availability)](?topic) (<when>|<who>) <mark>
  change:
    - samples: 20
      examples: |
        <hello> (<i-want> to|I have to|can I|could you) [(change|change|modify|amend|update)](command=change) (<booking>|the dates|rooms|the date) (<when>|<who>|) <please>
        (<i-want> to|can I|please|) [(move|postpone|reschedule|change)](command=change) <booking> to [<one-day>](date)
    - samples: 8
      examples: |
        (<i-want> to|can we|) [extend](command=change) (my stay|my booking) (by [one night](nights=1)|by [<n> nights](nights)|until [<weekday>](date/departure))
        [(change|modify|update)](command=change) <booking> (<any>|)
        <i-want> to [(change|modify)](command=change) (it|something|) <please>
  cancel:
    - samples: 22
      examples: |
        <hello> (<i-want> to|I have to|can I|could you|please|) [cancel](command=cancel) <booking> (<place>|<when>|) <please>
        (<i-want> to|I have to|I'd rather|I'm going to|you can) [cancel](command=cancel) <please>
        (<no>|actually|please|) ([(cancel|cancel|call off)](command=cancel) (it|that|everything|<booking>|)|it's about a [cancellation](command=cancel))
  accept:
    - samples: 22
      examples: |
        (oh|um|) [(yes|yes|yes yes|yeah|yep|ok|okay|sure|all right|perfect|great|exactly|of course|that's right|correct)](answer=yes)
        <yes> (that works|that's fine|sounds good|that suits me|I confirm|go ahead|that's perfect|do it|thanks|please)
    - samples: 8
      examples: |
        <yes> <that> (is fine|will do|)
        (that works|that's fine|sounds good|that suits me|I confirm|go ahead|why not|fine by me)
  refuse:
    - samples: 14
      examples: |
        (oh|um|) [(no|no|no no|nope|nah|not at all|no way|certainly not)](answer=no) (thanks|thank you|)
        (<no>|) (that doesn't work|that won't do|that's too expensive|it's too far|that's wrong|I'm not interested|forget it|never mind)
    - samples: 8
      examples: |
        (<no>|) [not (that one|this one|that hotel|this hotel)](-reference=that)(, [(the other one|another one)](reference)|)
  greet:
    - {samples: 16, text: "(hello|hi|hey|good morning|good afternoon|good evening) (there|sir|madam|)"}
  thank:
    - {samples: 16, text: "(thanks|thank you|thanks a lot|thank you very much|many thanks|cheers) (for your help|that's kind|)"}
  goodbye:
    - {samples: 16, text: "(thanks|that's all|that will be all|) (goodbye|bye|see you|have a nice day|bye bye)"}
  repeat:
    - {samples: 10, text: "(sorry|excuse me|) (can you repeat that|could you say that again|say that again|I didn't understand|I didn't catch that) <please>"}
    - pardon?
    - sorry, what?

out_of_scope:
  - samples: 12
    examples: |
      (what's the weather like|is it going to rain|what is the forecast|how hot is it) (in Paris|in London|tomorrow|this weekend|)
      (I'd like|I want|book|I'm looking for|I need) (a train ticket|a flight|a taxi|a rental car|a plane ticket) (to Madrid|for tomorrow|)
      (I'd like to book|book|reserve) (a table|concert tickets|a flight|a cab|a haircut) (for two|for tonight|)
      (it's sunny|it's a fine day|I'm tired|it's my birthday|I'm working|there is a match) (today|tomorrow|tonight|on Monday|this week)
      (I'd like|I want|order|get me) (a pizza|a coffee|some sushi|flowers|new shoes|a burger and fries)
      (play|put on|start|stop|turn on|turn off) (some music|the radio|the lights|the heating|a film|a timer|some jazz)
      (who is|who invented|what is|explain|tell me about) (the president|the capital of Peru|photosynthesis|Napoleon|a recipe for pancakes|the meaning of life)
      (my computer|my car|my brother|the neighbour|my phone|the washing machine) (is broken|won't start|makes a noise|has disappeared|is in the living room)
  - tell me a joke
  - what time is it
  - who won the game last night
  - what is two plus two
  - what's your name
  - how do you say cat in French
  - wake me up at seven
  - send a message to Julia
  - what is my account balance
  - how much is a stamp
  - where is my parcel
  - I have a headache
  - I like potatoes
  - the birds are singing in the trees
  - once upon a time there was a sad king
  - what's in the news today
  - add milk to my shopping list
  - why is the sky blue
  - blah blah blah
  - qwerty asdf
