"""Write the binary samples with NumPy and MDAnalysis, which share no code with the readers under test."""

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
