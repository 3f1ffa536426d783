% The hotel domain's logic rules, for both languages. docs/frames.md lists the facts and the actions.

% What is said twice is there once. Rooms stay apart, so that each keeps its own count.
single(F) :- frame(F, hotel).
single(F) :- request(F).
single(F) :- frame(F, cancel).
single(F) :- answer(F).
single(F) :- courtesy(F).
merge(F, G) :- single(F), frame(F, Name), frame(G, Name), F != G.
% "Two, no, three rooms" is one request for rooms.
merge(F, G) :- element(E, F, count), mode(E, "-"), frame(G, room), F != G.

request(F) :- frame(F, book).
request(F) :- frame(F, change).
answer(F) :- frame(F, accept).
answer(F) :- frame(F, refuse).
courtesy(F) :- frame(F, greet).
courtesy(F) :- frame(F, thank).
courtesy(F) :- frame(F, goodbye).
detail(F) :- frame(F, hotel).
detail(F) :- frame(F, room).
detail(F) :- frame(F, stay).
detail(F) :- frame(F, party).
detail(F) :- frame(F, price).
detail(F) :- frame(F, payment).
main(F) :- frame(F, Name), intent(Name).
filled(F) :- element(_, F, _).
requesting :- request(_).
cancelling :- frame(_, cancel).
asking :- frame(_, ask).

% Politeness around a request, and a hotel of which nothing is said, add nothing.
delete(F) :- courtesy(F), not main(F), requesting.
delete(F) :- courtesy(F), not main(F), cancelling.
delete(F) :- courtesy(F), not main(F), asking.
delete(F) :- frame(F, hotel), not filled(F), not placed, not named_twice.
placed :- frame(_, location).
named_twice :- frame(F, hotel), frame(G, hotel), F != G.

% What no unit evoked, but the rest implies.
create(hotel) :- placed.
create(book) :- detail(F), filled(F), not asked(F), not requesting, not asking, not cancelling.
create(ask) :- asked(_).
create(booking) :- cancelling, filled(_).
create(booking) :- frame(_, change), frame(_, person).
asked(F) :- element(E, F, _), mode(E, "?").

% What is refused, or merely welcome, must not pass for what is wanted.
qualified(E) :- element(E, F, _), frame(F, hotel).
qualified(E) :- element(E, F, _), frame(F, location).
qualified(E) :- element(E, F, _), frame(F, room).
rename(E, optional) :- qualified(E), mode(E, "~").
rename(E, excluded) :- qualified(E), mode(E, "-").
rename(E, excluded) :- element(E, F, _), frame(F, stay), mode(E, "-").
rename(E, excluded) :- element(E, F, _), frame(F, party), mode(E, "-").

% A date beside a departure is the arrival.
rename(E, arrival) :- element(E, F, date), mode(E, "+"), element(_, F, departure), not element(_, F, arrival).

link(H, location, L) :- frame(H, hotel), frame(L, location).

% A request takes every detail. So does a question, unless a request stands beside it: they then share
% what is asked about.
takes_all(F) :- request(F).
takes_all(F) :- frame(F, ask), not requesting.
about(F, G) :- takes_all(F), filled(G).
about(F, G) :- frame(F, ask), asked(G).
about(F, G) :- takes_all(F), frame(G, room).
about(F, G) :- frame(F, booking), cancelling, not requesting, not asking, filled(G).
about(F, G) :- answer(F), not requesting, not asking, not cancelling, chosen(G).
chosen(G) :- frame(G, reference).
chosen(G) :- frame(G, comparison).
link(F, room, G) :- about(F, G), frame(G, room).
link(F, hotel, G) :- about(F, G), frame(G, hotel).
link(F, stay, G) :- about(F, G), frame(G, stay).
link(F, party, G) :- about(F, G), frame(G, party).
link(F, price, G) :- about(F, G), frame(G, price).
link(F, payment, G) :- about(F, G), frame(G, payment).
link(F, choice, G) :- about(F, G), frame(G, reference).
link(F, preference, G) :- about(F, G), frame(G, comparison).

% An existing booking belongs to whatever is done with it.
link(F, booking, B) :- frame(F, cancel), frame(B, booking).
link(F, booking, B) :- frame(F, change), frame(B, booking).
link(F, booking, B) :- frame(F, ask), frame(B, booking).

% One person books, holds the booking, and pays.
link(F, customer, P) :- frame(F, book), frame(P, person).
link(B, holder, P) :- frame(B, booking), frame(P, person).
link(F, payer, P) :- frame(F, payment), frame(P, person).
