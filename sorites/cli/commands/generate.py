from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import typer

from sorites.cli.options import Kb, Scheduler, TaskSettings, task_settings, typed_text
from sorites.runtime.messages import say


def _setting(metavar: str, help: str, *flag: str) -> Any:
    return typer.Option(*flag, metavar=metavar, help=help, rich_help_panel="What to ask")


def generate(
    out: Annotated[Path, typer.Option(metavar="DIR", help="The dataset folder to write.")],
    source: Kb,
    n: Annotated[
        int, typer.Option("-n", metavar="N", help="How many questions; rounded up to keep twins together.")
    ] = 1000,
    task: Annotated[
        str,
        typer.Option(
            metavar="NAME",
            help="scene, contrast, deduction, cases, entailment, or your own as FILE.py:Class.",
        ),
    ] = "scene",
    seed: Annotated[int | None, typer.Option(metavar="S", help="Default: 0.")] = None,
    allow_missing_imports: Annotated[
        bool,
        typer.Option(
            "--allow-missing-imports",
            help="Go on without an import that is not found. The dataset records it.",
        ),
    ] = False,
    objects: Annotated[
        str | None, _setting("EXPR", "What may stand in a scene. The default is printed.")
    ] = None,
    assume: Annotated[
        str | None, _setting("marked|listed|all", "Which missing facts are false. The default is printed.")
    ] = None,
    operators: Annotated[
        str | None,
        _setting("LIST", "Of and, or, not, some, only, number, inverse, subrole, subclass, rule."),
    ] = None,
    levels: Annotated[str | None, _setting("LIST", "Of 1 (basic), 2 (compound) and 3 (rules).")] = None,
    steps: Annotated[str | None, _setting("LOW-HIGH", "Up to 15. Default: 1-9.")] = None,
    scene_size: Annotated[str | None, _setting("LOW-HIGH", "Objects in a scene. Default: 5-9.")] = None,
    mix: Annotated[
        str | None,
        _setting("SHARES", "Default: basic=20,two=30,three=40,conditional=6,rule=4,deep=0."),
    ] = None,
    kinds: Annotated[
        str | None, _setting("SHARES", "Default: which=36, count=24, exists=20, all=8, why=12.")
    ] = None,
    splits: Annotated[str | None, _setting("SHARES", "Default: train=70, val=20, test=10.")] = None,
    spatial: Annotated[
        float | None, _setting("PERCENT", "How many questions, besides why, name a place. Default: 12.")
    ] = None,
    depth: Annotated[
        str | None,
        _setting("LOW-HIGH", "Rules on the longest chain of the proof, for deduction and entailment."),
    ] = None,
    things: Annotated[str | None, _setting("LOW-HIGH", "Things in a grid, for deduction and cases.")] = None,
    hidden: Annotated[str | None, _setting("LOW-HIGH", "Facts that cannot be seen, for cases.")] = None,
    names: Annotated[str | None, _setting("invented|real", "For entailment. Default: invented.")] = None,
    premises: Annotated[
        bool,
        typer.Option(
            "--premises",
            help="Give premises with every question, even where the facts are common knowledge.",
            rich_help_panel="What to ask",
        ),
    ] = False,
    photos: Annotated[
        str | None,
        _setting(
            "FORMAT:FILE",
            "Ask about photographs, from a coco, lvis or gqa annotation file.",
        ),
    ] = None,
    images: Annotated[Path | None, _setting("DIR", "The folder of those photographs.")] = None,
    others: TaskSettings = None,
    config: Annotated[
        Path | None, _setting("FILE", "These settings and the seed, in TOML. Flags override it.")
    ] = None,
    lexicon: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Better wording for the ontology's names, in TOML.")
    ] = None,
    workers: Annotated[
        int | None, typer.Option(metavar="W", help="Processes. Default: all cores, for a large N.")
    ] = None,
    scheduler: Scheduler = None,
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="Replace a dataset that is already there, and its pictures.")
    ] = False,
) -> None:
    """Write graded questions with proved answers, and their scenes, from an ontology.

    A run that was killed resumes when it is repeated.

    Example: sorites generate --kb family.owl -n 1000 --seed 1 --out family-questions
    """
    from sorites.datasets.records import in_words
    from sorites.generator.run import generate as run
    from sorites.generator.settings import read_settings
    from sorites.generator.tasks import load_task
    from sorites.kb.ontology import COCO_FILE

    flags = {
        "seed": seed, "objects": typed_text(objects), "assume": assume, "operators": operators,
        "levels": levels, "steps": steps, "scene_size": scene_size, "mix": mix, "kinds": kinds,
        "splits": splits, "spatial": spatial, "premises": premises or None,
        "depth": depth, "things": things, "hidden": hidden, "names": names,
        "photos": photos, "images": images,
    }  # fmt: skip
    chosen = load_task(task)
    settings = read_settings(config, chosen.settings_from) if config else {}
    settings |= {name: value for name, value in flags.items() if value is not None}
    settings |= task_settings(task, others)
    counts = run(
        (replace(source, kb=[COCO_FILE]) if settings.get("photos") and not source.kb else source).load(),
        out,
        n,
        task=task,
        workers=workers,
        scheduler=scheduler,
        overwrite=overwrite,
        lexicon=lexicon,
        allow_missing_imports=allow_missing_imports,
        report=say,
        **settings,
    ).counts
    print(
        f"Wrote {in_words(counts['questions'], counts['scenes'])} to {out} "
        f"(train {counts['train']:,}, val {counts['val']:,}, test {counts['test']:,})."
    )
