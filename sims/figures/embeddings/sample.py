"""The sample text, which is model-written. Each topic has its own words, and a few words belong to two topics.

The topics only colour the map. Training sees the sentences, in random order, and nothing else.
"""

TOPICS = {
    "farm": """
The dog chased the sheep across the field. A cow and a horse were grazing in the field. The farmer feeds the pig and
the goat. Our cat sleeps on the hay in the barn. A fox crept into the barn and took a hen. The hen and the duck peck at
the corn. The horse eats hay in the barn. A lamb followed the sheep through the gate. The goat jumped the fence and ate
the corn. The farmer shut the gate behind the cow. His dog barked at the fox by the fence. The cat watched a mouse in
the hay. A mouse stole corn from the hen. The pig and the duck share a muddy field. The farmer drove his tractor to the
barn. A tractor pulls the hay across the field. The lamb and the goat graze by the fence. The fox ran from the dog and
the farmer. The cow and the sheep eat hay in winter. A duck slipped under the gate after the hen. The horse put its head
over the gate. The cat and the dog chased a mouse round the barn. The farmer sold a pig, a lamb and a cow. The tractor
frightened the horse and the sheep. A fox will take a duck or a lamb. The pig pushed through the fence to the corn. The
goat and the cow stood by the tractor. A mouse hid from the cat and the fox. The dog guards the hen and the lamb. Sheep
and goat wander from field to field. The horse and the pig wait for the farmer. At dusk a bat flies out of the barn. The
cat saw a bat above the field. A bat is no bigger than a mouse. The fox and the bat hunt near the barn.
""",
    "food": """
Fry the onion and garlic in butter. Stir the soup and add salt and pepper. Mix flour, sugar and butter for the cake.
Bake the bread in a hot oven. The cook chopped an onion for the soup. Melt the cheese on the bread in the oven. Boil the
rice with a little salt. Add tomato and garlic to the sauce. Pour the sauce over the rice. Beat an egg with sugar and
flour. Bake the cake until the sugar browns. Fry an egg in a pan with pepper. Heat the butter in the pan and stir in the
flour. The cook served tomato soup with bread and cheese. Season the sauce with pepper and salt. Put the cake in the
oven. Stir the onion into the rice in the pan. Bread needs only flour, water and salt. The cook will fry the tomato with
garlic. Grate cheese into the sauce and stir. Brush the bread with egg before you bake it. A spoon of sugar improves a
tomato sauce. The cook took the pan from the oven. This soup has rice, onion and pepper in it. Spread butter and garlic
on the bread. The cake needs one more egg and more butter. Bake the tomato with cheese and onion. Fry the rice with egg
and garlic. Taste the soup from a spoon and add salt. The cook sifts flour and sugar over the cake. Stir the pan with a
wooden spoon. Spoon the sauce over the cheese and bake in the oven. Pepper and garlic make the soup hot.
""",
    "music": """
She plays the piano and he plays the violin. The band has a guitar, a bass and a drum. The choir sang a slow song. The
orchestra began the concert with a quiet melody. A flute carried the melody above the cello. The singer joined the band
for one song. The drum keeps the rhythm for the band. He strummed a chord on the guitar. The violin and the cello tune
before the concert. A trumpet rang out over the orchestra. The singer sang the melody with the piano. The bass and the
drum set the rhythm of the song. Each chord on the piano supports the melody. The choir and the orchestra gave a
concert. The flute and the trumpet play the same tune. The band opened the concert with a guitar solo. A solo for cello
follows the violin. The singer led the choir through the tune. The trumpet solo has a lively rhythm. The song ends on a
loud chord from the band. She sang a tune to the guitar. The orchestra needs a flute, a violin and a bass. The piano and
the cello share a gentle rhythm. The choir sang a chord and the singer took the solo. A drum and a trumpet started the
concert. He wrote a song for flute and piano. The bass plays the lowest note of the chord. The singer held a high note.
The violin gave the orchestra a note to tune to. The flute has a higher pitch than the cello. The choir sang every note
at the right pitch. Tune the guitar to the pitch of the piano. The pitch of the melody rises note by note.
""",
    "space": """
The moon circles the earth in a steady orbit. Mars is a small planet far from the sun. The rocket carried an astronaut
into orbit. Through the telescope we saw Jupiter and Saturn. Every star in the galaxy is a distant sun. A comet swings
past the sun on a long orbit. The astronaut walked on the moon. Gravity holds each planet in orbit. Venus is the nearest
planet to the earth. The rocket launched a satellite above the earth. Saturn and Jupiter each have a giant moon. The
telescope found a planet beside a faint star. The gravity of Jupiter can capture a comet. A satellite sends pictures of
Mars and Venus. The astronaut repaired the telescope in orbit. Our sun is one star in a spiral galaxy. A rocket must
escape the gravity of the earth. Venus shines like a star beside the moon. The comet passed Saturn, Jupiter and Mars. A
distant galaxy appeared in the telescope. The astronaut released a satellite from the rocket. Gravity on Mars is weaker
than on earth. Saturn is a planet with rings. The sun lights Venus and the moon. A rocket will take an astronaut to
Mars. Gravity binds every star to its galaxy. A satellite followed the comet towards the sun. Point the telescope at
Venus or Saturn. Jupiter is the largest planet round our star. The moon is a natural satellite of the earth. No comet or
rocket has left the galaxy.
""",
    "sport": """
The striker kicked the ball into the goal. Our team won the match in the last minute. The referee gave a penalty to the
team. The crowd filled the stadium for the final. The coach told each player to pass the ball. The keeper saved a
penalty in the final. A player must score a goal to win the match. The crowd cheered when the striker scored a goal. The
team won the league and the cup. The referee sent a player off the pitch. The coach led the team onto the pitch. The
keeper threw the ball up the pitch. The cup final was played in a new stadium. The striker will score from the penalty.
The crowd booed the referee after the match. The coach praised the keeper and the striker. One more win takes the team
to the top of the league. The best player in the league lifted the cup. The ball flew past the keeper into the goal. The
referee checked the score and ended the match. The stadium roared at the final score. A late penalty won the cup for the
coach. The crowd ran onto the pitch of the stadium. Every league match needs a referee. The striker hopes to win the
final. The keeper guards the goal in front of the crowd. They score to win the league in their own stadium. The player
hit the ball with the bat. Our team will bat first in the match. The coach gave the player a new bat. He raised his bat
to the crowd.
""",
    "weather": """
Dark cloud brought rain and wind. The storm broke with thunder and lightning. Snow and ice cover the hills in winter. A
cold wind blew the snow into drifts. The forecast warns of fog and frost. Summer brings warm days and a clear sky.
Lightning lit the sky during the storm. The rain turned to hail and then to snow. Frost and ice follow a cold night. Fog
is a cloud that lies on the ground. Thunder rolled through the cloud before the rain. The forecast is for a warm breeze.
A summer storm can bring hail and thunder. The winter sky was grey with cloud. A breeze cleared the fog from the sky.
Hail is ice that falls in a storm. The wind dropped to a gentle breeze. The forecast says rain, wind and lightning. Warm
rain melted the ice and frost. Winter fog is cold and damp. Not a cloud crossed the summer sky. Thunder follows
lightning, and hail follows both. The first frost of winter came before the snow. A cold breeze hints at snow. The
summer forecast is warm with some thunder. The storm wind drove hail and rain. Freezing fog left frost and ice.
Lightning jumps from cloud to cloud in the sky. A warm summer breeze follows the rain. The winter forecast is cold with
a storm to come.
""",
    "computers": """
The programmer wrote code for the server. A bug in the software crashed the computer. Save the file to the disk. The
laptop has a bright screen and a quiet keyboard. The server sends data over the network. This program reads a file into
memory. The programmer fixed a bug in the program. Type your password on the keyboard. The computer keeps data in memory
and on disk. Install the software on your laptop. The code opens a file on the server. A password protects the network
and the data. The program printed an error on the screen. The error came from a bug in the code. Connect the laptop to
the network. The disk is full and the memory is low. The programmer tests software on an old computer. The server
rejected the password with an error. Copy the data from the disk to a file. The screen and the keyboard plug into the
computer. A bug made the program run out of memory. The software checks each password against a file. The programmer
reads code on a wide screen. A network error stopped the server. My laptop needs more memory and a faster disk. Good
software is code with no bug. The program sorts data on the computer. The programmer opened the laptop and typed a
password. Click the file with the mouse. A mouse and a keyboard came with the computer. The mouse moves a pointer on the
screen. Plug the mouse and keyboard into the laptop.
""",
    "sea": """
The ship sailed out of the harbour on the tide. The captain ordered the crew to raise the anchor. A wave broke over the
deck of the boat. The sailor climbed the mast to free the sail. A whale surfaced beside the ship in the open sea. The
boat dropped anchor near the island. The tide carried the boat to the shore. The crew scrubbed the deck for the captain.
A shark circled the boat far from shore. The sailor saw an island from the mast. The captain steered the ship into
harbour. They cast a net into the sea for fish. The crew hauled the net onto the deck. A whale is not a fish, but a
shark is. Each wave runs up the shore with the tide. The sail hung from the mast above the deck. The island has a small
harbour and a rocky shore. The sailor mended the net and the sail. The ship lay at anchor on a calm sea. The captain and
his crew watched the whale. A shark tore the net and took the fish. A great wave snapped the mast of the ship. The boat
brings fish to the harbour at high tide. The sailor lowered the anchor from the deck. We sail across the sea to the
island. The whale and the shark dive under a wave. The captain sent a sailor to the shore. The crew set sail from the
island on the tide. A wave dragged the anchor across the harbour. The bass is a fish of the sea. We caught a bass from
the boat. The net was full of bass and other fish.
""",
}
