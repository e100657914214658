"""python -m fuzz [--seconds N] [TARGET…]. An input that fails is left in out/fuzz/found."""

import argparse
import subprocess
import sys
from functools import partial
from pathlib import Path

OUT = Path("out/fuzz")


def fuzz(name, seconds):
    import atheris

    with atheris.instrument_imports(include=["sorites"], enable_loader_override=False):
        from fuzz.targets import SEEDS, TARGETS, attempt

        for folder in (corpus := OUT / name, OUT / "found"):
            folder.mkdir(parents=True, exist_ok=True)
        # Running the seeds here also instruments what they import on first use.
        for number, seed in enumerate(SEEDS[TARGETS[name]]()):
            (corpus / f"seed-{number}").write_bytes(seed.encode())
            attempt(name, seed.encode())
    flags = [
        f"-max_total_time={seconds}",
        "-timeout=20",
        f"-artifact_prefix={OUT}/found/{name}-",
        "-verbosity=0",
    ]
    atheris.Setup([sys.argv[0], str(corpus), "-print_final_stats=1", *flags], partial(attempt, name))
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
