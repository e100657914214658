"""python -m fuzz [--seconds N] [TARGET…]. An input that fails is left in out/fuzz/found.

Once it is mended, add it to tests/test_fuzzed.py.
"""

import argparse
import re
import subprocess
import sys
from functools import partial
from pathlib import Path
from random import Random

OUT = Path("out/fuzz")
_TOKEN = re.compile(rb'"[^"\n]{0,40}"|[\w:?#\x80-\xff]+|.', re.DOTALL)
_ODD = [
    each.encode()
    for each in ("9" * 30, "9" * 4400, "-1", "1e999", "²", "٣", "İ", "\\ud800", '""', "''", "<>", "\0", ":")
]


def mutator(seeds):
    """Changing bytes seldom gets past a grammar, so most mutations move whole tokens."""
    import atheris

    words = [word for seed in seeds for word in _TOKEN.findall(seed.encode())] + _ODD

    def mutate(data, most, seed):
        rng, tokens = Random(seed), _TOKEN.findall(data)
        if rng.random() < 0.25:
            return atheris.Mutate(data, most)
        for _ in range(rng.randint(1, 3)):
            source = rng.choice([words, words, _ODD, tokens or words])
            start, place = rng.randrange(len(source)), rng.randint(0, len(tokens))
            tokens[place : place + rng.choice([0, 1, 1, 3])] = source[
                start : start + rng.choice([0, 1, 1, 8])
            ]
        return b"".join(tokens)[:most]

    return mutate


def fuzz(name, seconds):
    import atheris

    with atheris.instrument_imports(include=["sorites"], enable_loader_override=False):
        from fuzz.targets import SEEDS, TARGETS, attempt

        for folder in (corpus := OUT / name, OUT / "found"):
            folder.mkdir(parents=True, exist_ok=True)
        # Running the seeds here also instruments what they import on first use.
        for number, seed in enumerate(seeds := SEEDS[TARGETS[name]]()):
            (corpus / f"seed-{number}").write_bytes(seed.encode())
            attempt(name, seed.encode())
    flags = [
        f"-max_total_time={seconds}",
        "-timeout=20",
        f"-artifact_prefix={OUT}/found/{name}-",
        "-verbosity=0",
    ]
    atheris.Setup(
        [sys.argv[0], str(corpus), "-print_final_stats=1", "-max_len=6000", *flags],
        partial(attempt, name),
        custom_mutator=mutator(seeds),
    )
    atheris.Fuzz()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("targets", nargs="*")
    parser.add_argument("--seconds", type=int, default=60)
    given = parser.parse_args()
    if len(given.targets) == 1:
        return fuzz(given.targets[0], given.seconds)
    from fuzz.targets import TARGETS

    # libFuzzer ends its process, so each target has its own.
    command = [sys.executable, "-m", "fuzz", "--seconds", str(given.seconds)]
    failed = [name for name in given.targets or TARGETS if subprocess.run([*command, name]).returncode]
    sys.exit(f"Failed: {', '.join(failed)}" if failed else 0)


if __name__ == "__main__":
    main()
