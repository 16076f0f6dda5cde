"""Times synheat beside a peer, interleaved in one run, and prints Markdown tables."""

import subprocess
import sys
import time
import tracemalloc
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

_GO_BETWEEN = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True)
print("", resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss, sep="\\n", end="")
"""


@dataclass(frozen=True)
class Case:
    """One race. ``ours`` and ``theirs`` return answers, and ``same`` says whether they agree."""

    stage: str
    peer: str
    ours: Callable[[], Any]
    theirs: Callable[[], Any]
    same: Callable[[Any, Any], bool]
    target: float = 2


@dataclass(frozen=True)
class Process:
    """What a whole command printed, and its peak memory in bytes."""

    out: str
    peak: int


def python(*arguments: object, measure: bool = False) -> Process:
    """Run Python as a process of its own: ``python("-m", "synheat", ...)``."""
    command = [sys.executable, *map(str, arguments)]
    if not (measure or tracemalloc.is_tracing()):
        return Process(subprocess.check_output(command, text=True), 0)
    # A child starts with its parent's peak, so a small process stands between.
    out, _, peak = subprocess.check_output([sys.executable, "-c", _GO_BETWEEN, *command], text=True).rpartition(
        "\n"
    )
    return Process(out, int(peak) * 1024)


def timed(work: Callable[[], Any]) -> tuple[float, Any]:
    start = time.perf_counter()
    answer = work()
    return time.perf_counter() - start, answer


def peak_memory(work: Callable[[], Any]) -> int:
    """Bytes at the peak: resident for a process, traced allocations for a call."""
    tracemalloc.start()
    answer = work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return answer.peak if isinstance(answer, Process) else peak


def seconds(duration: float) -> str:
    return f"{duration:.3g} s" if duration >= 1 else f"{duration * 1000:.3g} ms"


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print("\n| " + " | ".join(header) + " |\n|" + "---|" * len(header))
    for row in rows:
        print("| " + " | ".join(f"{x:.3f}" if isinstance(x, float) else str(x) for x in row) + " |", flush=True)


def _run(case: Case, budget: float = 3) -> list[object]:
    """The best of up to five turns each, after one call of ours that pays for compiling."""
    case.ours()
    peak = peak_memory(case.ours)
    ours, theirs = [], []
    while len(ours) < 5 and sum(ours) < budget:
        duration, mine = timed(case.ours)
        ours.append(duration)
        if sum(theirs) < budget:
            duration, other = timed(case.theirs)
            theirs.append(duration)
    ratio = min(theirs) / min(ours)
    return [
        case.stage,
        case.peer,
        seconds(min(ours)),
        seconds(min(theirs)),
        f"{ratio:,.0f}x" if ratio >= 10 else f"{ratio:.2g}x",
        f"{round(case.target, 2):,.5g}x" + ("" if ratio >= case.target else " (missed)"),
        f"{peak / 1e6:,.0f} MB",
        "yes" if case.same(mine, other) else "NO",
    ]


def race(cases: Iterable[Case]) -> None:
    header = ["Stage", "Peer", "synheat", "Peer's time", "Ratio", "Target", "Our peak memory", "Same answer"]
    print_table(header, map(_run, cases))
