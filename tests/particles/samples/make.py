"""Write the binary samples with NumPy, MDAnalysis and gsd, which share no code with the readers under test."""

import gsd.hoomd
import MDAnalysis
import numpy as np

# Atom i of frame f is at (i + f, i % 3, i * i / 8) ångström.
FRAMES = np.array([[[i + f, i % 3, i * i / 8] for i in range(12)] for f in range(3)], dtype=np.float32)

np.save("ramp.npy", FRAMES)
universe = MDAnalysis.Universe.empty(12, trajectory=True)
for name in ["ramp.xtc", "ramp.dcd"]:
    with MDAnalysis.Writer(name, 12) as writer:
        for frame in FRAMES:
            universe.atoms.positions = frame
            universe.dimensions = [10, 20, 30, 90, 90, 120]
            writer.write(universe.atoms)

# Two frames of three particles, of which the second repeats little, and one of two.
with gsd.hoomd.open("rods.gsd", "w") as file:
    for index, count in enumerate([3, 3, 2]):
        snapshot = gsd.hoomd.Frame()
        snapshot.configuration.step = 100 * index
        snapshot.configuration.box = [10, 20, 30, 0.5, 0.1, 0.2]
        particles = snapshot.particles
        particles.N = count
        particles.types = ["ball", "rod"]
        particles.type_shapes = [{"type": "Sphere", "diameter": 3}, {"type": "Ellipsoid", "a": 2, "b": 1, "c": 0.5}]
        particles.position = np.array([[1, 2, 3], [-1, 0, 1], [3, 3, 3]][:count]) + index
        if index == 0:
            particles.typeid = [0, 1, 1]
            particles.velocity = [[1, 2, 3], [4, 5, 6], [7, 8, 9]]
        if index == 1:
            particles.image = [[0, 0, 0], [1, -1, 0], [0, 0, 2]]
            particles.orientation = [[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 0, 1]]
        if index == 2:
            particles.diameter = [4, 5]
        snapshot.bonds.N = 1
        snapshot.bonds.types = ["link"]
        snapshot.bonds.group = [[1, 0]]
        snapshot.log["particles/pair/energy"] = np.arange(count) + index + 0.5
        file.append(snapshot)
