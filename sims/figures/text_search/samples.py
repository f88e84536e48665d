"""The sample pages. All are model-written."""

SOLAR_SYSTEM = """\
# Sun
The star at the centre of the Solar System holds more than 99% of its mass. [[Mercury]] is the nearest planet, light
takes about eight minutes to reach [[Earth]], and [[Jupiter]] is the largest planet. Its heat gives [[comets]] their
tails.
# Mercury
The smallest planet circles the [[Sun]] in 88 days. It is covered in craters, like the [[Moon]], and has almost no
atmosphere, so [[Venus]] is hotter. Water ice survives in the shadows of craters at its poles.
# Earth
The third planet from the [[Sun]] is the only one known to have life. An ocean of liquid water covers 71% of it, under
an atmosphere of nitrogen and oxygen, and there is ice at both poles. The [[Moon]] raises its tides. Its neighbours are
[[Venus]] and [[Mars]].
# Jupiter
The largest planet is a giant of hydrogen and helium, with faint rings and a storm wider than [[Earth]]. In 1610 Galileo
saw four of its moons, among them [[Io]], [[Europa]] and [[Ganymede]]. The next planet is [[Saturn]].
# Comets
A comet is a lump of ice and dust. Near the [[Sun]] the ice turns to gas, and a tail grows. The best known is
[[Halley]]. Many with short orbits come from the region of the [[Kuiper belt]].
# Venus
The hottest planet has a thick atmosphere of carbon dioxide, and clouds of sulphuric acid. It is nearly as large as
[[Earth]]. The [[Magellan]] spacecraft mapped its volcanoes.
# Moon
The Moon always turns the same face to [[Earth]]. Its dark plains are old lava, and some craters at its poles hold water
ice. People first landed there with [[Apollo 11]].
# Mars
The red planet has a thin atmosphere, huge volcanoes, and caps of ice at its poles. Liquid water once cut valleys in its
surface. [[Phobos]] is the larger of its two moons. Beyond it lies the asteroid belt, with [[Ceres]].
# Io
This moon of [[Jupiter]] has hundreds of active volcanoes, heated by tides. [[Voyager]] 1 saw its volcanoes erupt in
1979.
# Europa
This moon of [[Jupiter]] has a smooth shell of ice. Under the ice is probably an ocean of salt water, kept warm by the
tides that also heat [[Io]]. That ocean is a place to look for life.
# Ganymede
The largest moon in the Solar System orbits [[Jupiter]], and is wider than [[Mercury]]. It is made of rock and ice, has
a magnetic field of its own, and probably hides an ocean.
# Saturn
The rings of this giant planet are countless pieces of water ice. The rings are very wide, but in many places only tens
of metres thick. Like [[Jupiter]] it is mostly hydrogen. Its moons include [[Titan]] and [[Enceladus]].
# Halley
This [[comets|comet]] returns about every 76 years. It last passed the [[Sun]] in 1986, when [[Giotto]] flew by.
# Kuiper belt
A wide ring of small bodies, rich in ice, lies beyond the planets. Its best known member is [[Pluto]].
# Magellan
This spacecraft orbited [[Venus]] from 1990 to 1994, and saw through the clouds with radar.
# Apollo 11
In July 1969 this mission landed two people on the [[Moon]], and brought rock and dust back to [[Earth]].
# Phobos
This small, dark moon circles [[Mars]] three times a day, and is slowly falling towards it.
# Ceres
The largest body in the asteroid belt is a dwarf planet of rock, salt and water ice. The Dawn spacecraft reached it in
2015, after a visit to [[Vesta]].
# Voyager
Two spacecraft left [[Earth]] in 1977. Both flew past [[Jupiter]] and [[Saturn]], and photographed the rings and the
moons. The second went on to [[Uranus]] and [[Neptune]], which no other spacecraft has visited.
# Titan
The largest moon of [[Saturn]] has a thick atmosphere of nitrogen, and lakes of methane on a crust of ice. [[Cassini]]
carried the probe that landed there in 2005.
# Enceladus
This small moon of [[Saturn]] sprays water from an ocean under its ice. [[Cassini]] flew through the jets, and found
salt in them.
# Giotto
This European spacecraft photographed the dark nucleus of [[Halley]] from about 600 km.
# Pluto
This dwarf planet in the [[Kuiper belt]] has plains of nitrogen ice, mountains of water ice and a thin atmosphere. Its
largest moon is [[Charon]]. It resembles [[Triton]].
# Vesta
This bright asteroid has a vast crater at its south pole. Pieces of it fall to [[Earth]] as meteorites.
# Uranus
This ice giant spins on its side. It has dark, narrow rings, and methane in its atmosphere makes it pale blue, like
[[Neptune]].
# Neptune
The farthest planet from the [[Sun]] is an ice giant with the fastest winds, and faint rings. It was found in 1846 by
its pull on [[Uranus]]. Its largest moon is [[Triton]].
# Cassini
This spacecraft orbited [[Saturn]] from 2004 to 2017. It studied the rings, and the moons [[Titan]] and [[Enceladus]].
# Charon
This moon is half as wide as [[Pluto]]. Each always turns the same face to the other.
# Triton
This moon orbits [[Neptune]] backwards, and was probably captured from the [[Kuiper belt]]. Plumes rise from its
nitrogen ice.
# Sedna
This distant red world, found in 2003, takes more than ten thousand years to circle the [[Sun]]. It never comes as close
as [[Neptune]].
"""

#: The initial value of the reader's documents, which demonstrates the syntax.
KITCHEN = """\
# Bread
Mix [[flour]], water, salt and [[yeast]], and bake.

# Flour
Ground wheat, for [[bread]] and [[pasta|noodles]].

# Yeast
A fungus that makes [[bread]] rise.

# Pasta
[[Flour]] and water or eggs, boiled in water with salt.
"""
