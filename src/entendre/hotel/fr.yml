# A hotel booking line, in French. The examples are synthetic: a model wrote them, and no caller said them.
format: 1
language: fr
include: [shared.yml]

attributes:
  command:
    values:
      - réserver: [réserve, réservez, louer, retenir, faire une réservation]
      - modifier: [modifie, modifiez, changer, changez, décaler, déplacer, reporter, prolonger, avancer]
      - annuler: [annule, annulez, annulation, supprimer]
  answer:
    values:
      - oui: [ouais, d'accord, ok, entendu, parfait, très bien, volontiers, tout à fait, exactement, bien sûr, c'est ça]
      - non: [nan, pas du tout, certainement pas, pas question]
  city:
    values: [Paris, Lyon, Marseille, Toulouse, Nice, Nantes, Strasbourg, Montpellier, Bordeaux, Lille, Rennes,
      Reims, Toulon, Grenoble, Dijon, Angers, Nîmes, Brest, Tours, Limoges, Amiens, Annecy, Perpignan, Metz,
      Besançon, Orléans, Rouen, Caen, Nancy, Avignon, Poitiers, Cannes, Colmar, Biarritz, Ajaccio, Chamonix,
      Deauville, La Rochelle, Saint-Malo, Clermont-Ferrand, {Aix-en-Provence: [Aix]}, {Saint-Étienne: [Sainté]},
      Bruxelles, Genève, Montréal, Londres, Rome, Madrid, Barcelone, Berlin, Lisbonne, Amsterdam, New York]
  region:
    values: [Bretagne, Normandie, Provence, Alsace, Corse, Bourgogne, Auvergne, Savoie, Dordogne, Vendée,
      Côte d'Azur, Pays basque, Alpes, Pyrénées]
  area:
    values:
      - centre-ville: [centre, plein centre, hypercentre]
      - vieille ville: [centre historique, vieux quartier]
      - bord de mer: [bord de la mer, front de mer]
      - campagne
      - montagne
      - banlieue: [périphérie]
  landmark:
    values: [gare, aéroport, plage, {port: [vieux port]}, métro, mer, lac, cathédrale, château, stade, université,
      hôpital, autoroute, pistes, commerces, palais des congrès, parc des expositions, tour Eiffel, Louvre]
  event:
    values: [Festival de Cannes, Festival d'Avignon, fête des Lumières, marché de Noël, carnaval, festival,
      salon de l'agriculture, congrès, concert]
  hotel-name:
    values: [Ibis, Novotel, Mercure, Hilton, Sofitel, Campanile, Bellevue, Beau Rivage, Terminus, Lion d'Or]
  lodging:
    values: [{chambre d'hôtes: [maison d'hôtes]}, gîte, {auberge de jeunesse: [auberge]}, {appartement: [studio]}]
  room-type:
    values:
      - simple: [simples, individuelle, individuelles, single]
      - double: [doubles]
      - twin: [twins]
      - triple: [triples]
      - familiale: [familiales]
      - suite: [suites]
  bed:
    values:
      - grand lit: [lit double, lit deux places, lit king size]
      - lits jumeaux: [lits séparés, deux lits, lits simples]
      - lit bébé: [berceau, lit parapluie]
      - lit d'appoint: [lit supplémentaire]
  view:
    values: [mer, jardin, lac, montagne, cour, rue, port]
  amenity:
    values: [douche, {baignoire: [bain]}, {salle de bains: [salle de bain]}, balcon, terrasse,
      {climatisation: [clim, climatisée]}, {télévision: [télé, TV]}, minibar, coffre-fort, {kitchenette: [cuisine]},
      {non-fumeur: [non-fumeurs]}, {calme: [calmes, tranquille, silencieuse]}]
  facility:
    values: [{parking: [garage, place de parking]}, piscine, {wifi: [wi-fi, internet]}, spa, sauna, jacuzzi,
      {salle de sport: [salle de fitness]}, restaurant, bar, ascenseur, jardin, navette, tennis,
      {animaux: [chien, chiens, chat]}, {accès handicapé: [fauteuil roulant, accès handicapés]}]
  meal:
    values: [{petit déjeuner: [petit déj, petits déjeuners]}, demi-pension, pension complète, dîner]
  guests:
    values: [{1: [seul, seule]}, {2: [ma femme et moi, mon mari et moi, un couple, en couple]}]
  price:
    values:
      - économique: [pas cher, pas chère, pas trop cher, pas trop chère, bon marché, petit budget, abordable]
      - luxe: [haut de gamme, luxueux]
  payment:
    values: [{carte: [carte bancaire, carte bleue, carte de crédit, CB, Visa]}, {espèces: [liquide]}, chèque,
      chèques-vacances, virement]
  comparative:
    values:
      - moins cher: [moins chère, moins chers, meilleur marché]
      - le moins cher: [la moins chère]
      - plus près: [plus proche, plus central, moins loin]
      - le plus près: [le plus proche, la plus proche]
      - plus grand: [plus grande, plus spacieuse]
      - plus calme: [moins bruyant, moins bruyante]
      - mieux: [plus confortable, mieux noté]
  reference:
    values:
      - celui-là: [celui-ci, celle-là, celle-ci, cet hôtel, cette chambre]
      - autre: [l'autre, un autre, une autre, d'autres, autre chose]
      - même: [le même, la même]
      - dernier: [le dernier, la dernière]
  topic:
    values:
      - adresse: [où se trouve, où est]
      - téléphone: [numéro de téléphone]
      - disponibilité: [disponibilités, disponible, disponibles, libre, libres, de la place]
      - arrivée: [check-in]
      - départ: [check-out]
      - annulation: [conditions d'annulation]
  name:
    values: [Martin, Dupont, Bernard, Petit, Durand, Lefebvre, Moreau, Nguyen, Benali, Marie Leroy, Jean Roux]

frames:
  book: {concepts: [command=réserver]}
  change: {concepts: [command=modifier]}
  cancel: {concepts: [command=annuler]}
  accept: {concepts: [answer=oui]}
  refuse: {concepts: [answer=non]}
  greet: {words: [bonjour, bonsoir, salut, allô]}
  thank: {words: [merci, remercie]}
  goodbye: {words: [au revoir, à bientôt, bonne journée, bonne soirée]}
  hotel: {words: [hôtel, hôtels, établissement, hébergement]}

parts:
  n: [deux, deux, trois, trois, quatre, cinq, six, sept, huit, dix, douze, quinze, "2", "3", "4", "5"]
  day: ["2", "3", "5", "8", "10", "12", "14", 1er, premier, deux, trois, six, dix, quinze]
  later: ["15", "17", "18", "20", "23", "28", seize, vingt, vingt-deux, vingt-cinq]
  month: [janvier, février, mars, avril, mai, juin, juillet, août, septembre, octobre, novembre, décembre]
  weekday: [lundi, mardi, mercredi, jeudi, vendredi, samedi, dimanche]
  one-day: |
    <weekday>
    <weekday> (prochain|)
    le (<day>|<later>) <month>
    le (<day>|<later>) (<month>|)
    (demain|après-demain|aujourd'hui|ce soir|demain soir)
  days: |
    du <day> au <later> <month>
    du (3 au 5|4 au 7|deux au quatre|12 au 14|20 au 23) <month>
    du <later> (mars|avril|mai) au <day> (juin|juillet)
    (de|du) <weekday> (à|au) <weekday>
    (ce week-end|le week-end prochain|la semaine prochaine|le mois prochain|en <month>|entre le <day> et le <later> <month>)
  hour: [18h, 19h30, 22 heures, midi, minuit, neuf heures, huit heures du soir, 11h, dix heures et demie]
  sum: ["(50|60|80|90|100|120|150|200|cent|soixante|quatre-vingts|cent cinquante|deux cents) (euros|euros|€)"]
  budget: |
    (moins de|pas plus de|maximum|au plus|jusqu'à) <sum>
    moins de <sum>
    <sum> (maximum|max|)
    entre (50|60|80|cinquante) et (100|120|150|cent) euros
  hello: [bonjour, "bonjour,", "bonsoir,", alors, euh, "bonjour madame,", "", "", "", "", "", "", "", ""]
  please: [s'il vous plaît, svp, merci, "", "", "", "", "", "", ""]
  i-want: [je voudrais, je veux, j'aimerais, je souhaite, je souhaiterais, on voudrait, nous voudrions, on aimerait]
  want: |
    <i-want>
    <i-want> [(réserver|réserver|louer|retenir)](command=réserver)
    (est-ce que je peux|puis-je|est-il possible de|pouvez-vous me|c'est pour|) [réserver](command=réserver)
    [(réserve|réservez)](command=réserver)(-moi|)
    (il me faut|il nous faudrait|je cherche|nous cherchons|j'ai besoin de|trouvez-moi|je prends|je vais prendre)
  yes: ["[(oui|oui|oui|oui oui|ouais|d'accord|ok|parfait|très bien)](answer=oui)(,|)"]
  no: ["[(non|non|non|non non)](answer=non)(,|,|)"]
  room: |
    [une chambre](rooms=1)
    [<n> chambres](rooms)
    [une chambre](rooms=1) [(simple|double|double|twin|triple|familiale|individuelle)](room-type)
    [<n> chambres](rooms) [(simples|doubles|triples|familiales|individuelles)](room-type)
    [une](rooms=1) [(suite|double|simple)](room-type)
    [une chambre](rooms=1) ([double](room-type)|) <comfort>
    [<n> chambres](rooms) <comfort>
  hotel: |
    un hôtel
    un hôtel (de|) [(deux|trois|quatre|cinq|2|3|4|5) étoiles](stars)
    un (hôtel|) [(trois|quatre|3|4) étoiles](stars)
    un hôtel [(pas cher|pas trop cher|bon marché|abordable|haut de gamme|luxueux)](price)
    (un [(gîte|appartement|studio)](lodging)|une [(chambre d'hôtes|auberge de jeunesse)](lodging))
    (un hôtel|un hébergement|quelque chose)
  town: |
    {city}
    {city}
    {city}
    [(Vannes|Arles|Sète|Pau|Bayonne|Quimper|Troyes|Valence|Albi|Honfleur|Saint-Tropez|Vienne|Dax|Évian|Blois|Lourdes)](city)
  spot: |
    de la [(gare|plage|mer|cathédrale|tour Eiffel)](landmark)
    du [(port|métro|lac|stade|château|Louvre|palais des congrès)](landmark)
    de l'[(aéroport|université|hôpital)](landmark)
    du [(centre|centre-ville)](area)
    du [(Festival de Cannes|Festival d'Avignon|marché de Noël|festival|congrès)](event)
  place: |
    à <town>
    à <town>
    (à|à|sur|vers|près de) <town>
    (à <town>|) (près|proche|à côté|pas loin|à proximité) <spot>
    (au|en|dans le) [(centre|centre-ville)](area) (de <town>|)
    à <town> (en [centre-ville](area)|dans la [vieille ville](area)|pour le [(festival|carnaval|concert)](event))
    (en {region}|à la [(campagne|montagne)](area)|au [bord de (la|) mer](area=bord de mer))
    à l'(hôtel|) {hotel-name} (de <town>|à <town>|)
    au {hotel-name}
  when: |
    (pour|) [<one-day>](date)
    [<days>](date)
    (pour|) [<days>](date)
    à partir (de [(<weekday>|demain)](date/arrival)|du [<day> <month>](date/arrival))
    (pour|) [<one-day>](date) <long>
  long: |
    (pour|pour|) [<n> nuits](nights)
    (pour|) [une nuit](nights=1)
    (pour|pendant) [(une semaine|deux semaines|<n> jours|un mois)](length)
  who: |
    pour [<n> personnes](guests)
    pour [<n>](guests)
    pour [(deux|trois|quatre|2)](guests)
    pour [(une personne|un couple|ma femme et moi|mon mari et moi)](guests)
    pour <family>
  family: |
    [<n> adultes](guests/adults) (et|avec|,) [(un enfant|<n> enfants)](guests/children)
    [(un adulte|deux adultes|2 adultes)](guests/adults) (et [un bébé](guests/babies)|)
  cost: |
    (à|pour|) [<budget>](price)
    (à|pour|) [<budget>](price/night) (la nuit|par nuit)
    (à|pour|) [<budget>](price/night) (la nuit|par nuit)
    (à|pour) [<budget>](price/person) par personne
    (pour|) [<budget>](price/total) (en tout|au total)
    [(pas cher|pas trop cher|pas trop chère)](price)
  comfort: |
    avec {amenity}
    avec (une [(douche|baignoire|terrasse)](amenity)|un [balcon](amenity)|la [(clim|climatisation|télé)](amenity))
    [(calme|non-fumeur|climatisée)](amenity)
    avec (un|) {bed}
    avec (une|) [vue (sur la|sur le|) {view}](view)
    [sans {amenity}](-amenity)
  service: |
    avec {facility}
    avec (un [(parking|spa|restaurant|ascenseur)](facility)|une [(piscine|salle de sport)](facility)|le [wifi](facility))
    avec {facility} et {facility}
    (avec le [petit déjeuner](meal)|avec {meal}|en [(demi-pension|pension complète)](meal)|[petit déjeuner](meal) (compris|inclus))
    (qui accepte les [(animaux|chiens)](facility)|avec mon [chien](facility))
  without: |
    (mais|mais|et|,|) [pas de {facility}](-facility)
    (mais|) [sans {facility}](-facility)
    (,|mais) [pas besoin de {facility}](-facility)
    (mais|) [(sans|pas de) {meal}](-meal)
    (mais|) [(sans|pas de) {amenity}](-amenity)
    [sans {facility}](-facility) [ni {facility}](-facility)
    (mais|) ([pas à {city}](-city)|[pas en {area}](-area)|[loin de (la|l') {landmark}](-landmark))
  ideally: |
    (si possible|de préférence|éventuellement|idéalement) avec ({~facility}|{~amenity}|{~meal})
    avec ({~facility}|{~amenity}|[vue sur (la|le) {view}](~view)) (si possible|de préférence|si vous avez)
    (si possible|de préférence) (près de la [(gare|plage)](~landmark)|en [centre-ville](~area)|à {~city})
  wish: [<service>, <service>, <without>, <without>, <ideally>, <comfort>, <cost>, <cost>]
  any: [<place>, <when>, <long>, <who>, <wish>]
  rather: [plutôt, plutôt, mais, "", je préfère, finalement]
  that: |
    [(celui-là|celui-ci|celle-là|cet hôtel|cette chambre|le dernier|l'autre|le même)](reference)
    [(le premier|le deuxième|le second|le troisième|la première|la deuxième)](rank) (hôtel|)
  there: [à l'hôtel, dans l'hôtel, sur place, "dans [cet hôtel](reference)", "au {hotel-name}", "", "", ""]
  is-there: [est-ce qu'il y a, y a-t-il, il y a, avez-vous, vous avez, est-ce que vous avez, l'hôtel a-t-il,
    est-ce que l'hôtel a, je voudrais savoir s'il y a]
  mark: ["?", "?", ""]
  surname: |
    {name}
    [(Girard|Fontaine|Da Silva|Paul Mercier|Lambert|Bonnet|Rousseau|Garnier|Faure|Chevalier|Diallo|Anne Perrin)](name)
  booking: |
    (ma|la|notre) réservation
    (ma|la) réservation (numéro|) [(AB1234|XK20931|ZT 4471|482913|77120)](booking-number)
    (ma|la) réservation au nom de {name}
    (ma réservation|mon séjour|ma chambre)

intents:
  book:
    - samples: 42
      examples: |
        <hello> <want> <room> <place> (<when>|<long>|) (<who>|<wish>|) <please>
        <hello> <want> <room> (<who>|) (<when>|<long>) (<place>|) (<wish>|)
        <hello> <want> <hotel> <place> (<wish>|<when>) (<wish>|<who>|)
        <room> <place> (<when>|<long>|<who>|)(,|) (<without>|<wish>|)
        (<room>|<hotel>) <any> (<any>|) <please>
        <any> <please>
        (<yes>|<no> plutôt|et|plutôt|alors) <any> (<any>|)
    - samples: 22
      examples: |
        <hello> (<want>|) (<room>|<hotel>) <please>
        (<want>|) <room> et (<room>|[<n>](rooms) [(simples|doubles)](room-type)) (<any>|)
        <i-want> (séjourner|dormir|loger|rester|partir|aller|venir) (dans <hotel>|) <place> (<when>|<long>|)
        (<no>|) [pas <one-day>](-date)(,|) <rather> [(<one-day>|<days>)](date) (<who>|<long>|)
        (j'arrive|nous arrivons|on arrive|arrivée|j'arriverai) [<one-day>](date/arrival) ((vers|à) [<hour>](time/arrival)|) (et (je repars|on repart|nous partons|départ) [<one-day>](date/departure)|<long>|)
        (<room>|||) (au nom de|c'est au nom de|je m'appelle|mon nom est) (monsieur|madame||) <surname>(, je paie par {payment}|||)
        (<room>|<hotel>|<place>)(,|) <ideally>
        (<want>|) (<hotel>|<room>) (près|proche|à côté) <spot> (de <town>|à <town>|)
        (<yes>|||) (je prends|je vais prendre|on prend|je choisis|je préfère) <that> <please>
        (<want>|) <room> (à <town>|) (pour|) [<one-day>](date)
    - samples: 12
      examples: |
        (je vais|nous allons|on va|je serai|je me rends) à <town> ([<one-day>](date)|<when>|<long>)
        (<yes>|<hello>) <i-want> [(réserver|faire une réservation)](command=réserver) (<any>|)
        (je pars|je repars|nous repartons|on part|départ|jusqu'à) [<one-day>](date/departure) (à [<hour>](time/departure)|)
        (j'arrive|on arrivera|nous serons là) (vers|à) [<hour>](time/arrival)
        (nous sommes|on est|nous serons|on sera) ([<n>](guests)|[<n> personnes](guests)|<family>|[<n>](guests), <family>)
        (je reste|on reste|nous resterons|je vais passer) [<n> nuits](nights) (<place>|)
        (<no>|) [pas (à|) {city}](-city)(,|) <rather> (à|) <town>
        (à <town>|<town>)(,| mais| et) [pas (à|) {city}](-city)
        [<one-day>](date)(,| mais| et) [pas <one-day>](-date)
        (<no>|) ([pas <n> nuits](-nights), <rather> [<n> (nuits|)](nights)|[pas <n> chambres](-rooms), <rather> [<n>](rooms))
        (<no>|) [pas (une|de) (chambre|) {room-type}](-room-type)(,|) <rather> une {room-type}
        (je ne veux|je n'ai|on ne veut) ([pas (besoin|) de {facility}](-facility)|[pas de {amenity}](-amenity)|[pas de {meal}](-meal))
        (il me faut|je voudrais|j'ai besoin d'|je veux) (un [(parking|ascenseur)](facility)|une [piscine](facility)|le [wifi](facility)|un {bed}|une [baignoire](amenity))
        (un [(parking|spa)](~facility)|une [piscine](~facility)|un [balcon](~amenity)) (serait un plus|serait bien|si c'est possible|, ce serait l'idéal)
        (mon budget est de|j'ai un budget de|je peux mettre|je veux payer) ([<budget>](price)|[<budget>](price/night) par nuit)
        (je paie|je paierai|je vais régler|je voudrais payer|paiement) (par|en) {payment}
        (<no>|) (vous avez|je voudrais|je préfère|il me faut|) (quelque chose de|un hôtel|une chambre|) {comparative}
        (<yes>|) (je prends|je vais prendre|je choisis|[réservez](command=réserver)|je [réserve](command=réserver)) (<that>|[(le moins cher|le plus proche)](comparative)) (<any>|)
        (<town>|[<one-day>](date)|<family>|[<n> personnes](guests)|{room-type}|{facility})
        (n'importe quel jour|tous les jours|quand vous voulez) [sauf <weekday>](-date)
        (pour|) ([<n>](-rooms), non, [<n> chambres](rooms)|[<n>](-nights), (non|pardon), [<n> nuits](nights)|[<n>](-guests), euh non, [<n> personnes](guests))
        <want> (euh|heu|ben|donc|juste|aussi) <room> (euh|) <any>
        <room> <place>(,| et) <is-there> (un [(parking|restaurant)](?facility)|une [piscine](?facility)|le [wifi](?facility)) <mark>
        (<room>|<hotel>|) à <town> ou (à|) <town>
        (je vais|je serai|je dors|on descend) à <town> [<weekday>](date)
        (<room>|<hotel>) <place>(,|) <service>(,|) [<budget>](price)
        (<no>|) (vous n'auriez pas|il n'y a pas|vous n'avez rien de|auriez-vous) (quelque chose de|un hôtel|un peu|) {comparative} <mark>
    - {expects: nights, samples: 6, text: "[<n>](nights)"}
    - {expects: guests, samples: 6, text: "[<n>](guests)"}
    - {expects: rooms, samples: 6, text: "[<n>](rooms)"}
  ask:
    - samples: 22
      examples: |
        (et|<hello>) <is-there> (un [(parking|spa|restaurant|bar|ascenseur|sauna)](?facility)|une [(piscine|salle de sport|navette)](?facility)|(le|du) [wifi](?facility)) <there> <mark>
        (et|) [(combien coûte|quel est le prix|quel est le tarif|c'est combien|combien ça coûte|ça fait combien|quels sont les prix)](?price=null) (pour <room>|<room>|de la chambre|<long>|<that>|du {meal}|du {facility}|) (<place>|<long>|) <mark>
        (avez-vous|vous avez|est-ce qu'il reste|reste-t-il|y a-t-il) (<room>|des chambres) (de|) [(libre|disponible|disponibles)](?topic=disponibilité) (<when>|<place>) <mark>
    - samples: 8
      examples: |
        (la chambre a-t-elle|est-ce que la chambre a|<is-there>) (un [balcon](?amenity)|une [(baignoire|douche)](?amenity)|la [(clim|climatisation|télé)](?amenity)|un {?bed}|[vue sur la mer](?view=mer)) <mark>
        (est-ce que|) le {?meal} est(-il|) (compris|inclus|servi) <mark>
        (est-ce que|) le [(parking|wifi|spa)](?facility) est(-il|) (gratuit|payant|compris|ouvert) <mark>
        (acceptez-vous|vous acceptez|est-ce que vous prenez) les ([(animaux|chiens)](?facility)|[(chèques-vacances|espèces)](?payment)) <mark>
        (puis-je|peut-on|est-ce que je peux|on peut) (payer|régler) (par|en) {?payment} <mark>
        (quelle est|pouvez-vous me donner|c'est quoi|donnez-moi) (l'[adresse](?topic)|le [(numéro de|) téléphone](?topic=téléphone)) (de l'hôtel|du {hotel-name}|) <mark>
        [(où se trouve|où est)](?topic=adresse) (l'hôtel|<that>|le {hotel-name}) <mark>
        (à quelle heure est|quelle est l'heure de|c'est quand) (le [(check-in|check-out|départ)](?topic)|l'[arrivée](?topic)|le {?meal}) <mark>
        (quelles sont|je voudrais connaître) (les|vos) [(conditions d'annulation|disponibilités)](?topic) (<when>|) <mark>
        (est-ce que c'est|est-ce|c'est|l'hôtel est-il|il est) (loin|près|proche) (de la [(gare|plage)](?landmark)|du [centre](?area)|de l'[aéroport](?landmark)) <mark>
        (l'hôtel a|il a|c'est un|) [combien d'étoiles](?stars=null) (a l'hôtel|) <mark>
        (quel est|lequel est|quel hôtel est) [(le moins cher|le plus proche|le plus près)](?comparative) (<place>|) <mark>
        [(ça coûte combien|c'est combien|combien|ça revient à combien|quel prix|c'est à quel prix|combien ça fait)](?price=null) <mark>
        (c'est|) [combien](?price/night=null) (la nuit|par nuit) (<place>|<who>|) <mark>
        (avez-vous|auriez-vous|vous avez|est-ce qu'il vous reste) <room> (<when>|<place>|<who>) <mark>
        (vous avez|il reste|y a-t-il) [de la place](?topic) (<when>|<who>) <mark>
  change:
    - samples: 20
      examples: |
        <hello> (<i-want>|je dois|est-ce que je peux|pouvez-vous) [(modifier|changer)](command=modifier) (<booking>|les dates|de chambre|la date) (<when>|<who>|) <please>
        (<i-want>|puis-je|il faut|) [(décaler|déplacer|reporter|avancer)](command=modifier) <booking> (à [(<weekday>|demain)](date)|au [<later> <month>](date))
    - samples: 8
      examples: |
        (<i-want>|peut-on|) [prolonger](command=modifier) (mon séjour|ma réservation) (d'[une nuit](nights=1)|de [<n> nuits](nights)|jusqu'à [<weekday>](date/departure))
        <i-want> [(modifier|changer)](command=modifier) <please>
        [(modifiez|changez|modifie)](command=modifier) <booking> (<any>|)
  cancel:
    - samples: 22
      examples: |
        <hello> (<i-want>|je dois|est-ce que je peux|pouvez-vous|merci d'|) [(annuler|annuler|supprimer)](command=annuler) <booking> (<place>|<when>|de [(<weekday>|demain)](date)|) <please>
        (<i-want>|je dois|je préfère|il faut|je vais|on va|vous pouvez) (tout|) [annuler](command=annuler) <please>
        (<no>|finalement|) ([(annulez|annule)](command=annuler)|j'[annule](command=annuler)|c'est pour une [annulation](command=annuler)) (tout|<booking>|)
  accept:
    - samples: 22
      examples: |
        (ah|euh|) [(oui|oui|oui oui|ouais|d'accord|ok|entendu|parfait|très bien|volontiers|tout à fait|exactement|bien sûr|c'est ça)](answer=oui)
        <yes> (ça me va|ça me convient|c'est bon|ça marche|je confirme|allez-y|c'est parfait|c'est bien ça|merci|s'il vous plaît)
    - samples: 8
      examples: |
        <yes> <that> (me convient|me va|)
        (ça me va|ça me convient|c'est bon|ça marche|je confirme|allez-y|pourquoi pas|je veux bien)
  refuse:
    - samples: 14
      examples: |
        (ah|euh|) [(non|non|non non|nan|pas du tout|certainement pas|pas question)](answer=non) (merci|)
        (<no>|) (ça ne me va pas|ça ne me convient pas|c'est trop cher|c'est trop loin|ce n'est pas ça|ça ne m'intéresse pas|laissez tomber)
    - samples: 8
      examples: |
        (<no>|) [pas (celui-là|celui-ci|celle-là|cet hôtel)](-reference=celui-là)(, [(l'autre|un autre)](reference)|)
  greet:
    - {samples: 16, text: "(bonjour|bonsoir|salut|allô|coucou|allô bonjour) (madame|monsieur|à vous|)"}
  thank:
    - {samples: 16, text: "(merci|merci beaucoup|merci bien|je vous remercie|super merci|mille mercis) (madame|pour votre aide|c'est gentil|)"}
  goodbye:
    - {samples: 16, text: "(merci|ce sera tout|c'est tout|) (au revoir|à bientôt|bonne journée|bonne soirée)"}
  repeat:
    - {samples: 10, text: "(pardon|excusez-moi|) (pouvez-vous répéter|vous pouvez répéter|répétez|je n'ai pas compris|je n'ai pas entendu) <please>"}
    - pardon ?
    - comment ?

out_of_scope:
  - samples: 12
    examples: |
      (quel temps fait-il|est-ce qu'il va pleuvoir|quelle est la météo|il fait combien de degrés) (à Paris|à Lyon|demain|ce week-end|)
      (je voudrais|je veux|réserve|je cherche|il me faut) (un billet de train|un vol|un taxi|une voiture de location|un billet d'avion) (pour Marseille|pour demain|)
      (je voudrais réserver|réserve|je veux réserver) (une table|une place de concert|un vol|un taxi|une séance de cinéma) (pour deux|pour ce soir|)
      (il fait beau|il pleut|je suis fatigué|c'est mon anniversaire|je travaille|il y a un match) (aujourd'hui|demain|ce soir|lundi|cette semaine)
      (je voudrais|je veux|commande|j'aimerais) (une pizza|un café|des sushis|des fleurs|acheter des chaussures|parler à ma mère)
      (mets|joue|lance|arrête|allume|éteins) (de la musique|la radio|la lumière|le chauffage|un film|un minuteur|du jazz)
      (qui est|qui a inventé|c'est quoi|quelle est|parle-moi de) (le président|la capitale du Pérou|la photosynthèse|Napoléon|la recette des crêpes|le sens de la vie)
      (mon ordinateur|ma voiture|mon frère|le voisin|mon téléphone|la machine à laver) (est en panne|ne démarre plus|fait du bruit|a disparu|est dans le salon)
  - raconte-moi une blague
  - quelle heure est-il
  - qui a gagné le match hier soir
  - combien font deux plus deux
  - comment tu t'appelles
  - comment dit-on chat en anglais
  - réveille-moi à sept heures
  - envoie un message à Julie
  - quel est le solde de mon compte
  - combien coûte un timbre
  - où est mon colis
  - j'ai mal à la tête
  - j'aime les pommes de terre
  - les oiseaux chantent dans les arbres
  - il était une fois un roi très triste
  - quelles sont les nouvelles du jour
  - ajoute du lait à ma liste de courses
  - pourquoi le ciel est bleu
  - blablabla
  - azerty qsdf
