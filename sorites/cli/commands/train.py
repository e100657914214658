from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from sorites.cli.model_options import AnswererKb, Detector, Llm, Pipeline, Server, Variant
from sorites.cli.options import AsJson, Dataset, Images, Limit, Renderer, print_json
from sorites.errors import SoritesError

train = typer.Typer(
    help="Train a model on a dataset's train split.\n\n"
    "Example: sorites train baseline data --model mac --out mac"
)

Fold = Annotated[str, typer.Option("--split", metavar="S", help="train, or train:FOLD for FVQA and KVQA.")]


@train.command()
def detector(
    dataset: Annotated[
        Path, typer.Argument(metavar="DATASET", help="A folder that `sorites generate` wrote.")
    ],
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where the detector goes. `--detector` takes it.")],
    steps: Annotated[int, typer.Option(metavar="N", min=1, help="Batches of eight pictures.")] = 1000,
    minutes: Annotated[
        float | None, typer.Option(metavar="M", help="Finish within this much training, in fewer steps.")
    ] = None,
    backbone: Annotated[
        str, typer.Option(metavar="NAME", help="A pretrained convolutional model of timm's.")
    ] = "resnet18.a1_in1k",
    renderer: Annotated[
        str, typer.Option(metavar="sprites|blender", help="Whose pictures to train on.")
    ] = "sprites",
    as_json: AsJson = False,
) -> None:
    """Train a YOLO detector on a dataset's pictures, and measure it on the test split.

    Run it again to resume, or to measure a finished detector again.

    Example: sorites train detector out/kitchen --out out/detector
    """
    from sorites.perception.training.detector import Budget, measure_detector, train_detector

    if minutes is not None and not 0 < minutes < float("inf"):
        raise SoritesError(f"--minutes must be a number above 0, not {minutes}")
    card = train_detector(dataset, out, Budget(steps, minutes), backbone, renderer)
    measures = measure_detector(out, dataset)
    if as_json:
        print_json({"labels": card.labels, "test": {name: asdict(m) for name, m in measures.items()}})
        return
    print(f"A detector of {len(card.labels):,} classes is in {out}")
    for name, m in measures.items():
        print(
            f"{name}: mAP50 {m.map50:.3f} over {m.classes:,} classes in {m.pictures:,} test pictures. "
            f"Found {m.right:,} of {m.things:,} things, and {m.found - m.right:,} wrongly; "
            f"{m.perfect_pictures:,} pictures had no mistake."
        )
    if not measures:
        print("The dataset has no test split to measure it on.")


@train.command()
def vlm(
    dataset: Dataset,
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where the adapters go. `--vlm` takes it.")],
    pipeline: Pipeline,
    server: Server,
    source: AnswererKb,
    llm: Llm = None,
    variant: Variant = None,
    detector: Detector = None,
    split: Fold = "train",
    renderer: Renderer = None,
    images: Images = None,
) -> None:
    """Fine-tune MM-Reasoner's VLM on pictures, questions and hints.

    Run it again to resume, or with another --variant to add that one's adapters.

    Example: sorites train vlm out/kitchen --variant kb --detector out/detector --out out/adapters
    """
    from sorites import evaluation

    evaluation.train_vlm(
        dataset,
        out,
        pipeline.settings(variant),
        settings=server.settings(),
        symbolic=evaluation.SymbolicSettings(source.given(), detector, llm=llm),
        split=split,
        renderer=renderer,
        images=images,
    )
    print(f"The adapters are in {out}. Give it to `evaluate` or `ask` as --vlm, with --model mm-reasoner.")


@train.command()
def baseline(
    dataset: Dataset,
    model: Annotated[str, typer.Option(metavar="NAME", help="cnn, lstm, cnn-lstm, mac or visualbert.")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where it goes. `evaluate --model` takes it.")],
    epochs: Annotated[int, typer.Option(metavar="N", help="Passes over the questions.")] = 10,
    limit: Limit = None,
    seed: Annotated[int, typer.Option(metavar="S", min=0, max=2**63 - 1, help="For weights and order.")] = 0,
    detector: Annotated[
        str | None,
        typer.Option(metavar="NAME|PATH", help="Finds visualbert's regions. Default: the cells of a grid."),
    ] = None,
    no_premises: Annotated[
        bool, typer.Option("--no-premises", help="Learn the ontology from the answers alone, and far sooner.")
    ] = False,
    split: Fold = "train",
    renderer: Renderer = None,
    images: Images = None,
) -> None:
    """Train one of LoRA's five baselines. Run it again to resume.

    Example: sorites train baseline out/kitchen --model mac --out out/mac
    """
    from sorites import evaluation

    evaluation.train_baseline(
        dataset, model, out, epochs=epochs, limit=limit, seed=seed, detector=detector,
        premises=not no_premises, split=split, renderer=renderer, images=images,
    )  # fmt: skip
    print(f"The {model} baseline is in {out}. Give it to `evaluate` as --model.")
