"""Model-written messages in five invented styles of spelling. The handles name a style, and are not people."""

SAMPLE = """\
@stretch_01: i loveee the smell of rain
@stretch_02: the water is sooo colddd
@stretch_01: i need some tea right nowww
@stretch_03: the show was greattt
@stretch_02: see you sooon my friend
@stretch_02: pleaseee come to the party
@thud_02: my brudder made dis for you
@stretch_01: the holiday is coming sooon
@stretch_01: it is colddd in the garden
@drawl_01: we are leavin in the mornin
@thud_01: more dan you will ever know
@drawl_02: i am takin the dog for a walk
@stretch_02: thanksss for the flowers
@digit_01: this song is 4 every1
@clip_03: i have to wrk tmrw
@stretch_02: i miss youuu already
@thud_03: and den da lights came on
@digit_02: thank you 4 the book
@digit_01: time 2 go home
@stretch_03: wowww that is greattt
@thud_01: meet me at da station
@thud_01: da sun is out at last
@drawl_02: there is nothin to worry about
@drawl_02: i am still waitin for the train
@clip_03: thnks to all the ppl who came
@stretch_01: you are the besttt
@stretch_02: it is reallyyy niceee here
@drawl_thud: dat is nothin to worry about
@drawl_thud: we are waitin for da bus
@thud_01: da rest of da day is free
@thud_01: it is warmer dan last week
@clip_01: have a gd day at wrk
@clip_02: i am on my way to schl
@digit_02: i want something 2 beleive in
@digit_03: it is too l8 for coffee
@drawl_03: thanks for helpin me with the boxes
@drawl_02: i am thinkin of you today
@digit_03: we had a gr8 time 2gether
@drawl_03: we are runnin out of milk
@stretch_01: thanksss for the help
@thud_03: dey are on da way to da park
@clip_01: i rlly hope you can come
@digit_03: the stars are out 2night
@thud_02: give dem a big hug from me
@thud_03: i am so glad dat you came
@clip_02: it is far frm here
@drawl_01: stop laughin at my hat
@digit_02: i can not w8 2 see you
@thud_01: take dis wit you
@drawl_02: the kids are playin in the garden
@thud_03: we had lunch and den we went home
@clip_02: i wish i cld be there
@clip_01: i thnk we shld go
@stretch_01: thank youuu so much
@thud_02: one of dem is for you
@stretch_03: yesss we won the game
@drawl_02: thanks for bein so kind
@clip_01: i wld love to come
@stretch_03: what a niceee day
@digit_01: i will never 4get this day
@clip_03: i knw what you mean
@clip_digit: i rlly want 2 see it
@digit_03: see you l8r at the game
@stretch_02: i loveee this song
@drawl_01: is there anythin i can do to help
@drawl_02: we are workin in the garden
@drawl_03: i love walkin in the rain
@drawl_01: i am tryin to learn the guitar
@drawl_03: she is tellin us a story
@drawl_02: everythin is goin to be fine
@clip_01: all the bst for nxt year
@stretch_02: have funnn at the park
@clip_01: the nxt train is at noon
@clip_03: we hve so mch to do
@clip_02: how mch is the blue one
@stretch_01: it is way tooo hot today
@clip_03: pls call me when you get home
@clip_03: a letter frm my sister came today
@digit_03: i hope every1 is well
@clip_02: you shld try the soup
@stretch_01: that was sooo much funnn
@clip_digit: thnks 4 the gr8 book
@clip_digit: this is frm every1 at wrk
@thud_01: what is da name of dat book
@stretch_03: i want to go homeee
@clip_02: we shld meet for lunch tmrw
@digit_03: let us have lunch 2gether
@digit_03: it is hard 2 beleive
@thud_03: we should do dis again
@drawl_01: just waitin for the bus to come
@drawl_01: i need suttin to eat
@clip_02: i am vry happy for you
@digit_02: thanks 4 the ride
@drawl_02: she is makin a cake for you
@drawl_03: are you comin with us tonight
@digit_02: are you free 2day
@digit_01: just in time 4 tea
@stretch_02: nooo the cake is gone
@digit_02: call me b4 you leave
@clip_03: have a gd night
@digit_03: come over 2night for dinner
@thud_02: dey said dat it was easy
@clip_02: it is abt time for tea
@digit_01: that was a gr8 show
@clip_03: we talked abt it last night
@thud_03: dey have a new puppy
@thud_02: dis is my favourite time of da year
@digit_01: i used 2 live here
@digit_01: i am going 2 the park
@clip_03: cld you send me the link
@stretch_03: have a goood night
@thud_01: we can do it togedder
@thud_03: i know dat you can do it
@digit_02: that is a gr8 idea
@stretch_02: i hope youuu like it
@digit_01: i want 2 see the film
@drawl_01: i was just sayin the same thing
@thud_03: i want to go wit you
@digit_03: do not 4get your coat
@stretch_02: it is a looong way home
@stretch_02: yesss i would love to
@drawl_03: i have been readin all mornin
@thud_03: dere is a cat in da garden
@clip_02: come bck soon, my frnd
@stretch_01: happyyy birthday to youuu
@drawl_03: there is suttin in the water
@drawl_03: nothin beats a cup of tea in the evenin
@drawl_01: i am listenin to the radio
@drawl_03: i keep thinkin about that song
@digit_02: back 2 school 2morrow
@drawl_03: keep smilin, my friend
@digit_03: sorry i am l8 again
@thud_02: is dis da right bus
@digit_02: please w8 for me
@thud_01: tell dem i said hello
@drawl_thud: dere is somethin in da garden
@clip_digit: pls come 2 the party 2night
@thud_01: dat was a great game #goal
@digit_03: have a gr8 weekend #sunday
@thud_02: dese are da best days
@drawl_01: are you doin anything this weekend
@drawl_03: gimme suttin to do this evenin
@clip_02: thnks for the lovely gift
@clip_02: what are you thinking abt
@thud_02: thank you for dis lovely card
@thud_03: one of dose days
@thud_01: dis tea is better dan coffee
@thud_01: come wit me to da market
@stretch_02: pleaseee do it again
@clip_01: we had a grt time
@clip_03: what a gd idea #weekend
@drawl_02: the baby is sleepin at last
@drawl_01: i have been tryin to call you
@digit_02: hello every1 and welcome
@thud_03: i will see you dere at noon
@stretch_03: i am sooo happy today
@drawl_03: what are you doin this evenin
@drawl_02: i am lookin for suttin to read
@digit_01: i have 2 work 2morrow
@thud_01: look at dat little dog
@thud_03: dose flowers are lovely
@stretch_02: welcome homeee my dear
@thud_02: on da udder side of da river
@digit_01: more on that l8r
@drawl_01: we are goin to the beach #sunshine
@drawl_01: gimme a minute, i am comin
@drawl_03: i am lookin forward to the holiday
@thud_03: we can go dere after lunch
@stretch_01: it was a looong day
@drawl_03: i am feelin much better today
@drawl_02: nothin is better than dancin with you
@clip_03: welcome bck to the club
@stretch_01: pleaseee tell me more
@drawl_01: i am gettin ready for bed
@digit_03: it was good 2 see you
@stretch_03: i beleive innn you
@clip_digit: i will be bck l8r
@clip_01: gd luck with the exam
@digit_02: be sure 2 bring a hat
@thud_01: is dere any more soup
@clip_01: a lot of ppl came to the show
@clip_01: it is rlly cold outside
@stretch_02: i am so happyyy for you
@clip_03: pls let me knw what you think
@drawl_01: good mornin everyone, the sun is shinin
@stretch_03: thank youuu for the card
@thud_02: dere are two of dem
@thud_02: it is at da end of da road
@digit_03: talk 2 you l8r
@thud_01: dat is what friends are for
@clip_01: wld you like some tea
@digit_03: how are you 2day
@clip_01: i rlly like your new hat
@digit_03: we will be friends 4ever
@thud_01: how did dey do dat
@clip_01: so many ppl at the market today
@digit_03: thanks 4 all the help
@thud_02: look at dis picture of da moon
@drawl_thud: i am goin to da park dis mornin
@clip_03: it was the bst day of the year
@drawl_thud: i am lookin at da moon
@clip_01: see you nxt week
@drawl_01: the birds are singin this mornin
@stretch_03: all the besttt to you
@stretch_01: come on innn and sit down
@stretch_03: i am reallyyy tired
@thud_03: some of dose apples are ripe
@drawl_thud: i keep thinkin about dat cake
@stretch_01: that is reallyyy cool
@digit_01: nice 2 meet you
@drawl_thud: da kids are playin wit dem
@clip_01: i thnk you are right
@clip_digit: wld you like 2 come 2morrow
@drawl_thud: dey are havin a party tonight
@thud_01: all of dese books are mine
@clip_01: i jst want to say thnks
@digit_02: we had 2 w8 for the bus
@digit_03: some1 left a hat here
@clip_03: i hve a new bike
@thud_02: try anudder one of dese
@drawl_03: i am makin somethin for the party
@clip_03: some ppl are so kind
@stretch_02: it is niceee to see you
@clip_01: thnks for all your hlp
@digit_01: is any1 coming 2night
@stretch_03: this is the besttt day ever
@drawl_01: we are havin soup for dinner tonight
@drawl_02: it was nice talkin to you
@clip_03: i shld go to bed soon
@clip_digit: we shld go b4 it rains
@drawl_02: it is goin to be a good day
@clip_01: that wld be grt
@digit_01: it is a lovely day 2day
@digit_01: we need some1 2 sing
@digit_02: i would like 2 help
@clip_02: pls bring a warm coat
@stretch_02: hellooo is anyone there
@stretch_01: this cake is sooo good
@thud_01: put it on da table please
@digit_03: i am looking 4 my keys
@clip_01: see you tmrw at the station
@drawl_02: it has been rainin all day
@digit_02: we are going 2 the beach 2day
@clip_03: i will be bck in an hour
@thud_02: i like dat idea a lot
@thud_02: dey will be here in da morning
@stretch_03: we are reallyyy proud of youuu
@clip_02: that is vry kind of you
@drawl_03: we are movin to a new house
@drawl_thud: gimme suttin from da top shelf
@drawl_01: they are singin in the street
@clip_digit: jst w8 for me at the gate
@clip_02: the kids are bck at schl
@digit_03: welcome 2 the team
@drawl_02: he keeps askin for more cake
@stretch_03: the soup is very goood
@stretch_02: hellooo from the beach
@thud_02: my mudder says hello
@stretch_03: let the sun innn
@stretch_03: can we go nowww
@clip_02: that was a rlly good film
@digit_03: we can meet b4 lunch
@drawl_03: it is gettin cold out here
@stretch_01: good morninggg everyone
@digit_01: what is 4 dinner 2night
@digit_01: does any1 want some tea
@clip_02: tell me abt your trip
@clip_03: can you hlp me with this
@thud_02: have fun wit da kids
@digit_02: wash your hands b4 you eat
@clip_digit: i hve 2 go now
@digit_02: i need 2 buy some milk
@clip_03: let me knw if you need hlp
@thud_02: i love dis song so much
@clip_02: thank you vry mch
@thud_03: dis is da one i want
@drawl_01: he is lookin at the stars
@stretch_01: i loveee you all #friends
@digit_01: ready 4 the big day
@clip_02: do you hve time for a walk
@stretch_02: we will be there sooon
@thud_02: i hope dat you like it
@thud_02: ask dem to come in
@clip_03: pls send me a msg
@thud_03: dat is all for now
@digit_02: see you 2morrow morning
@clip_digit: so many ppl here 2day
@stretch_03: that is a goood idea
@thud_03: we love da smell of rain
@digit_01: i have never been here b4
@drawl_thud: dis is gettin better every day
@stretch_01: what a cuteee little cat
@thud_03: dey are da best in da world
@stretch_01: your puppy is sooo cuteee
@drawl_02: thanks for comin to the party
@digit_02: sooner or l8r it will rain
@drawl_02: somethin smells good in the kitchen
@drawl_03: what are you talkin about
@drawl_01: i am workin on a new book
@clip_01: i jst saw a rainbow
@drawl_02: i am goin to make some tea
@thud_01: i think dis is da place
@clip_02: happy birthday to my best frnd
@stretch_01: this book is sooo looong
@drawl_02: i am goin to the market this mornin
@stretch_03: i ate tooo much cake
@stretch_02: wowww look at the moon
@drawl_03: we were watchin a film last night
@digit_01: i will call you 2morrow
@drawl_01: we are havin a great time
@thud_03: i had a chat wit my brudder
@stretch_03: we had so much funnn
@digit_02: this is 4 you
@stretch_03: i would loveee some more
@digit_02: good luck 4 the test
@thud_01: dat is da best cake in town
@clip_02: jst got home frm the park
@drawl_03: i was hopin to see you there
@digit_01: you did a gr8 job
@thud_03: i think dat you are right
"""
