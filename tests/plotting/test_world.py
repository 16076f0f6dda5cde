import numpy as np
import pytest
from matplotlib.path import Path

from synheat.plotting.world import Window, land, window


def on_land(longitude, latitude):
    return any(Path(polygon).contains_point((longitude, latitude)) for polygon in land())


def test_cities_are_on_land_and_seas_are_not():
    paris, alice_springs, nadi, cusco, maseru = (
        (2.3, 48.9),
        (133.9, -23.7),
        (177.8, -17.8),
        (-72, -13.5),
        (28, -29.5),
    )
    assert all(on_land(*place) for place in (paris, alice_springs, nadi, cusco, maseru))
    caspian, black_sea, atlantic = (51, 41.5), (34, 43), (-30, 20)
    assert not any(on_land(*place) for place in (caspian, black_sea, atlantic))


@pytest.mark.parametrize("seed", range(40))
def test_a_window_holds_its_places(seed):
    random = np.random.default_rng(seed)
    spread, count = 10 ** random.uniform(-1, 2.3), random.integers(1, 30)
    longitude = (random.uniform(0, 360) + spread * random.normal(size=count)) % 360 - 180
    latitude = np.clip(random.uniform(-60, 80) + spread * random.normal(size=count) / 3, -89, 89)
    view = window(longitude, latitude)
    assert (view.x(longitude) < view.east).all()
    assert ((view.south < latitude) & (latitude < view.north)).all()
    assert 1 < view.aspect < 3


def test_the_pacific_is_whole():
    assert window(np.array([np.nan]), np.array([np.nan])) == Window()
    senegal, fiji, samoa, brazil = Window().x(np.array([-17, 178, -172, -35]))
    assert senegal < fiji < samoa < brazil
