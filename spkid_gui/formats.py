"""Numbers and lists as they are written for people."""

from collections.abc import Sequence


def clock(seconds: float, decimals: int = 0) -> str:
    """1:05, or 1:02:05 from an hour on."""
    whole, point, fraction = f"{seconds:.{decimals}f}".partition(".")
    minutes, second = divmod(int(whole), 60)
    hour, minute = divmod(minutes, 60)
    return (f"{hour}:{minute:02}" if hour else str(minute)) + f":{second:02}{point}{fraction}"


def duration(seconds: float) -> str:
    """3.5 s, 42 s, or minutes when there are many."""
    if seconds >= 600:
        return f"{seconds / 60:.0f} min"
    return f"{seconds:.1f} s" if seconds < 9.95 else f"{seconds:.0f} s"


def decibels(level_db: float, unit: str = "dB") -> str:
    return f"{round(level_db)} {unit}".replace("-", "\N{MINUS SIGN}")


def percent(probability: float) -> str:
    """Never rounded up to certainty."""
    return f"{min(probability, 0.99):.0%}"


def abridged(sentences: Sequence[str], most: int) -> list[str]:
    rest = sentences[most - 1 :]
    return [*sentences[: most - 1], *(rest if len(rest) <= 1 else [f"And {len(rest)} more."])]


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
