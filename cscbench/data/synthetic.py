"""Synthetic stand-ins for the examples of the two talks, which come with costs and no data.

Only the class names come from there. Nothing here was measured, and the likeness of two classes
has no relation to the real things or to any cost matrix.
"""

import numpy as np

from cscbench.data.table import Column, Table

SPECIES = ("Ab", "Ecoli", "HI", "KP", "LM", "Nm", "Psa", "Spn", "Sa", "GBS")
ROWS_PER_SPECIES = 50
CHANNELS = 60
PEAKS = 14
SPECIES_SPREAD = 0.22  # of log peak heights, between species
SAMPLE_SPREAD = 0.28  # and between samples of one species

# Rows per class, in the order in which their clouds lie.
CLOUDS = {
    "bird-flu-synthetic": {"bird flu": 40, "cold": 160, "healthy": 400},
    "age-group-synthetic": {"infant": 100, "child": 100, "teen": 100, "adult": 100},
    "pedestrian-synthetic": {"pedestrian": 100, "bicycle": 100, "nothing": 400},
}


def clouds(name: str) -> Table:
    """Round Gaussian clouds along a diagonal of the plane, about three deviations apart."""
    sizes = CLOUDS[name]
    y = np.repeat(np.arange(len(sizes)), list(sizes.values()))
    points = 2 * y[:, None] + np.random.RandomState(0).normal(size=(len(y), 2))
    columns = [Column("x1", "numeric"), Column("x2", "numeric")]
    columns.append(Column("class", "nominal", tuple(sizes)))
    return Table(name, columns, np.column_stack([points.round(4) + 0.0, y]), np.arange(len(y)) + 1)


def bacteria() -> Table:
    """Spectra whose peaks are in the same places for all species, and differ in height."""
    # Unlike Generator, RandomState promises the same stream in every version of numpy.
    random = np.random.RandomState(0)
    y = np.repeat(np.arange(len(SPECIES)), ROWS_PER_SPECIES)
    centres = np.linspace(3, CHANNELS - 4, PEAKS) + random.uniform(-1, 1, PEAKS)
    widths = random.uniform(0.8, 1.6, PEAKS)
    profiles = random.normal(0, 0.5, PEAKS) + random.normal(
        0, SPECIES_SPREAD, (len(SPECIES), PEAKS)
    )

    heights = np.exp(profiles[y] + random.normal(0, SAMPLE_SPREAD, (len(y), PEAKS)))
    drift = random.normal(0, 0.2, (len(y), 1, 1))
    channels = np.arange(CHANNELS)
    shapes = np.exp(-0.5 * ((channels - centres[:, None] - drift) / widths[:, None]) ** 2)
    baseline = random.uniform(0.1, 0.4, (len(y), 1)) * np.exp(-channels / CHANNELS)
    noise = random.normal(0, 0.03, (len(y), CHANNELS))
    spectra = (heights[:, :, None] * shapes).sum(axis=1) + baseline + noise

    columns = [Column(f"channel{number + 1}", "numeric") for number in channels]
    columns.append(Column("species", "nominal", SPECIES))
    # Rounding hides the last bits, in which platforms differ.
    values = np.column_stack([spectra.round(4) + 0.0, y])
    return Table("bacteria-synthetic", columns, values, np.arange(len(y)) + 1)
