"""What every row shares: how long to measure, taking turns, and printing."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import median

# A shared machine's speed drifts over seconds, so turns under load are many and short.
TURNS = 15
TURN_SECONDS = 1


@dataclass(frozen=True)
class Trial:
    scratch: Path
    baselines: Path
    quick: bool
    # A checkout of another release.
    against: Path | None = None

    @property
    def seed_dir(self) -> Path:
        """This process's own data folder. Each server gets a copy."""
        return self.scratch / "seed"

    def scaled(self, count: int) -> int:
        return max(1, count // 20) if self.quick else count

    def in_turns(
        self, contenders: Mapping[str, Callable[[], float]], unit: str, turns: int = TURNS
    ) -> dict[str, float]:
        """Print and return medians. Taking turns spreads the machine's noise over everyone."""
        samples: dict[str, list[float]] = {name: [] for name in contenders}
        for _ in range(1 + self.scaled(turns)):
            for name, measure in contenders.items():
                samples[name].append(measure())
        # The first turn only warms up.
        return {name: summarise(name, values[1:], unit) for name, values in samples.items()}


def summarise(name: str, values: Sequence[float], unit: str) -> float:
    middle = median(values)
    show(name, middle, f"{unit} ({_rounded(min(values))} to {_rounded(max(values))})")
    return middle


def show(name: str, value: float, unit: str = "") -> None:
    print(f"  {name:<50}{_rounded(value):>9} {unit}", flush=True)


def at_least(name: str, value: float, target: float) -> None:
    show(name, value, f"target at least {target:g}: {'met' if value >= target else 'MISSED'}")


def at_most(name: str, value: float, target: float) -> None:
    show(name, value, f"target at most {target:g}: {'met' if value <= target else 'MISSED'}")


def _rounded(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"
