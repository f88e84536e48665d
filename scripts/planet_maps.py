"""Builds the solar system's texture maps: converts those that may be redistributed, and generates the rest.

    python scripts/planet_maps.py PACKAGE_DIRECTORY

PACKAGE_DIRECTORY holds Debian's stellarium-data and xplanet-images, unpacked with `dpkg-deb -x`. Their terms are in
static/pictures/planets/planet-maps.txt.
"""

import sys
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image, ImageColor, ImageFilter

OUTPUT_DIRECTORY = Path(__file__).parents[1] / "static" / "pictures" / "planets"
#: Stellarium's maps, each with a gamma for display on a black background.
STELLARIUM_GAMMAS = {"mercury": 0.7, "venus": 1.0, "saturn": 1.25, "uranus": 0.7, "neptune": 0.8, "moon": 0.7}
STELLARIUM_GAMMAS |= dict.fromkeys(
    ["deimos", "io", "europa", "ganymede", "enceladus", "tethys", "dione", "rhea", "titan"], 0.9
)
STELLARIUM_GAMMAS |= dict.fromkeys(["miranda", "ariel", "umbriel", "titania", "oberon"], 0.9)

Field = np.ndarray[Any, Any]
LATITUDE, LONGITUDE = np.meshgrid(np.linspace(90, -90, 512), np.linspace(-180, 180, 1024, False), indexing="ij")


def to_unit_vector(latitude_deg: Any, longitude_deg: Any) -> Field:
    north, east = np.radians(latitude_deg), np.radians(longitude_deg)
    return np.stack([np.cos(north) * np.cos(east), np.cos(north) * np.sin(east), np.sin(north)], axis=-1)


SPHERE = to_unit_vector(LATITUDE, LONGITUDE).astype(np.float32)


def generate_noise(seed: int, scale: float, octaves: int = 5, zonal_stretch: float = 1.0) -> Field:
    """Return seamless noise of unit variance: plane waves sampled on the sphere, and stretched along longitude."""
    rng, total = np.random.default_rng(seed), np.zeros(LATITUDE.shape)
    for octave in range(octaves):
        waves = rng.normal(size=(3, 24)) * [[1], [1], [zonal_stretch]] * scale * 2**octave
        phases = rng.uniform(0, 2 * np.pi, 24).astype(np.float32)
        total += 0.62**octave * np.sin(SPHERE @ waves.astype(np.float32) + phases).sum(axis=-1)
    return total / total.std()


def generate_gaussian_patch(latitude_deg: float, longitude_deg: float, height_deg: float, width_deg: float) -> Field:
    """Return an elliptical Gaussian that is 1 at its centre."""
    east = (LONGITUDE - longitude_deg + 180) % 360 - 180
    return np.exp(-(((LATITUDE - latitude_deg) / height_deg) ** 2) - (east / width_deg) ** 2)


def apply_colour_ramp(values: Field, stops: dict[float, str]) -> Field:
    colours = np.array([ImageColor.getrgb(colour) for colour in stops.values()])
    return np.stack([np.interp(values, list(stops), channel) for channel in colours.T], axis=-1)


def alpha_blend(background: Field, foreground: Any, alpha: Field) -> Field:
    return background + (foreground - background) * np.clip(alpha, 0, 1)[..., None]


def generate_sun_map() -> Field:
    brightness = 0.8 * generate_noise(1, 30, 3) + 0.45 * generate_noise(2, 4, 3)
    for latitude, longitude, size in [(14, -40, 1.8), (16, -34, 1.0), (-18, 70, 1.5), (-16, 76, 0.9), (9, 160, 1.3)]:
        brightness -= 13 * generate_gaussian_patch(latitude, longitude, size, size)
    return apply_colour_ramp(brightness, {-11: "#6b2604", -4: "#f58a1c", 0: "#ffbe45", 3.5: "#ffe596"})


def generate_jupiter_map() -> Field:
    """Belts and zones at their real latitudes, perturbed by noise, and the Great Red Spot."""
    belts = {
        -90: "#7c7770", -58: "#9a8b78", -46: "#b79f83", -41: "#dccdb4", -36: "#b8946f", -32: "#e6dac3",
        -28: "#c5a37e", -23: "#efe6d3", -19: "#b47b54", -14: "#c99c75", -9: "#a96f4d", -6: "#eee3cf",
        0: "#e2c69c", 5: "#f3ebdb", 8: "#97694f", 13: "#b06c44", 18: "#bf8d63", 21: "#f0e6d2", 25: "#c08f62",
        30: "#e4d7bf", 37: "#b3916e", 42: "#d2c0a4", 50: "#a58f76", 62: "#948877", 90: "#77746f",
    }  # fmt: skip
    red_spot = generate_gaussian_patch(-22, 30, 6.5, 11)
    turbulence = generate_noise(3, 7, zonal_stretch=1.6) * (
        0.8 + 0.6 * generate_noise(4, 2, 1, zonal_stretch=5).clip(-1, 1)
    )
    clouds = apply_colour_ramp(
        LATITUDE + turbulence + (LATITUDE + 22) * -0.9 * generate_gaussian_patch(-22, 30, 9, 15), dict(belts.items())
    )
    clouds = alpha_blend(
        clouds,
        apply_colour_ramp(red_spot, {0.25: "#ead5b8", 0.45: "#cf8355", 0.7: "#d68f62", 1: "#b95c39"}),
        6 * red_spot - 1,
    )
    for longitude in (-150, -112, -60, -25, 75, 130):
        clouds = alpha_blend(clouds, 240, 1.5 * generate_gaussian_patch(-39, longitude, 1.3, 2.3))
    return clouds * (1 + 0.03 * generate_noise(5, 5, zonal_stretch=7))[..., None]


def generate_mars_map() -> Field:
    """The main dark markings and bright basins at their real coordinates, and the polar caps."""
    dark = [(10, 69, 14, 10), (-14, 95, 10, 28), (-22, 145, 10, 30), (-32, -155, 8, 28), (-7, 15, 5, 30),
            (-24, -35, 13, 30), (47, -30, 12, 20), (-26, -88, 5, 10), (-10, -68, 2, 22), (48, 110, 8, 35)]  # fmt: skip
    bright = [(-42, 70, 11, 17), (-50, -43, 6, 10), (5, -115, 22, 32), (22, 25, 14, 26), (25, 147, 9, 12)]
    tone: Any = 0.8 * sum(generate_gaussian_patch(*feature) for feature in bright) - 1.3 * sum(
        generate_gaussian_patch(*feature) for feature in dark
    )
    tone = (
        tone * (1 + 0.3 * generate_noise(12, 9))
        + 0.16 * generate_noise(6, 5, 6)
        - 0.35 * generate_gaussian_patch(-28, 0, 22, 400)
    )
    ground = apply_colour_ramp(tone, {-2.2: "#4c3f39", -0.9: "#76523f", -0.3: "#b36a43", 1.1: "#dda06e"})
    ground *= 1 + 0.03 * generate_noise(13, 30, 3)[..., None]
    return alpha_blend(ground, 242, (np.abs(LATITUDE + 2) + 2 * generate_noise(7, 6) - 76) / 3)


def generate_cratered_map(seed: int, dark: str, light: str, crater_count: int) -> Field:
    rng, tone = np.random.default_rng(seed), 0.3 * generate_noise(seed, 3, 6)
    for _ in range(crater_count):
        center = to_unit_vector(np.degrees(np.arcsin(rng.uniform(-1, 1))), rng.uniform(0, 360)).astype(np.float32)
        distance_sq = (2 - 2 * SPHERE @ center) / (0.02 + 0.14 * rng.random() ** 5) ** 2
        tone += 0.7 * np.exp(-3 * (distance_sq - 1) ** 2) - 0.3 * np.exp(-distance_sq)
    return apply_colour_ramp(tone, {-1: dark, 1.3: light})


def generate_ring_map() -> Field:
    """The C, B and A rings, the Cassini Division and the Encke Gap, from 74,500 to 136,800 km."""
    profile = {
        74.5: "#6e645a00", 75.5: "#6e645a50", 91.5: "#8a7d6c78", 92.5: "#b8a384c8", 99: "#cfb994e6",
        104: "#ecd9b4fa", 117: "#e0cca8f5", 117.9: "#5a524828", 121.6: "#6b625440", 122.4: "#cdbda0d8",
        133.1: "#b9ab94b4", 133.5: "#b9ab9420", 133.9: "#b9ab94b4", 136.3: "#bfb29ca8", 136.8: "#bfb29c00",
    }  # fmt: skip
    band = apply_colour_ramp(np.linspace(74.5, 136.8, 1024), dict(profile.items()))
    ringlets = np.convolve(np.random.default_rng(8).normal(size=1024), np.hanning(13), "same")
    band[:, :3] *= 1 + 0.028 * ringlets[:, None]
    return np.tile(band, (4, 1, 1))


def load_map(path: Path, gamma: float = 1.0) -> Field:
    return 255 * (np.asarray(Image.open(path).convert("RGB")) / 255) ** gamma


def load_earth_maps(image_directory: Path) -> dict[str, Field]:
    """Brighten the nearly black oceans, and blur the city lights so that they survive downsampling."""
    day = load_map(image_directory / "earth.jpg", 0.85)
    ocean_mask = (day[..., 2] - day[..., :2].max(axis=-1)) / 40
    lights = Image.open(image_directory / "night.jpg").convert("L").filter(ImageFilter.GaussianBlur(1))
    night = apply_colour_ramp(np.asarray(lights), {2: "#000000", 30: "#a8742c", 110: "#ffe2a0"})
    return {"earth": alpha_blend(day, np.array([20, 62, 128]), 0.8 * ocean_mask.clip(0, 1)), "earth-night": night}


def main(package_directory: Path) -> None:
    textures = package_directory / "usr/share/stellarium/textures"
    maps = {name: load_map(textures / f"{name}.png", gamma) for name, gamma in STELLARIUM_GAMMAS.items()}
    maps |= load_earth_maps(package_directory / "usr/share/xplanet/images")
    maps |= {
        "sun": generate_sun_map(),
        "jupiter": generate_jupiter_map(),
        "mars": generate_mars_map(),
        "saturn-rings": generate_ring_map(),
    }
    maps |= {
        "phobos": generate_cratered_map(9, "#5e544c", "#b5a697", 90),
        "callisto": generate_cratered_map(10, "#453e36", "#c4baa9", 220),
        "triton": generate_cratered_map(11, "#a9a69c", "#f5e2dc", 12),
    }
    for name, pixels in maps.items():
        image = Image.fromarray(pixels.clip(0, 255).astype(np.uint8))
        width = 1536 if name == "earth" else 512 if name in {"sun", "phobos", "callisto", "triton"} else 1024
        image.thumbnail((width, width))
        image.save(OUTPUT_DIRECTORY / f"{name}.webp", quality=78, lossless=image.mode == "RGBA")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
