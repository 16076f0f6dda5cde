"""When a second process compiles kernels."""

import subprocess

import numpy as np
import pytest

from synheat import first_run
from synheat.compiled import awaits_caching
from synheat.geometry import connectivity
from synheat.runtime import jobs


def test_a_kernel_that_has_run_is_in_the_cache():
    connectivity.grow_connectivity(3, np.array([1, 2, 5]), np.array([3]))
    assert not awaits_caching(connectivity._grow)


@pytest.mark.parametrize(("count", "missing", "started"), [(2, True, 1), (1, True, 0), (2, False, 0)])
def test_it_starts_only_for_an_empty_cache_and_a_spare_core_and_may_fail(monkeypatch, count, missing, started):
    commands = []

    def refuse(command, **options):
        commands.append(command)
        raise PermissionError

    monkeypatch.setattr(subprocess, "run", refuse)
    monkeypatch.setattr(first_run, "awaits_caching", lambda _: missing)
    with jobs(count):
        first_run.compile_ahead()
    first_run.wait()
    assert len(commands) == started
